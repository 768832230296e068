import type { ReactNode } from "react";
import type { Preview } from "../../app/contract/previews.ts";
import { useChat } from "../chat/chat-store.ts";
import { folderName } from "../folders/paths.ts";
import { call } from "../host/connection.ts";
import { useLoaded } from "../ui/use-loaded.ts";

/** Nothing, if it is no picture. As an image, an SVG runs no script and loads nothing. */
export function addressOf(preview: Preview): string | undefined {
  if (preview.type === "image") return `data:${preview.mediaType};base64,${preview.base64}`;
  if (preview.type !== "text" || !/\.svg$/i.test(preview.path)) return undefined;
  return `data:image/svg+xml,${encodeURIComponent(preview.text)}`;
}

let queue: Promise<unknown> = Promise.resolve();

/** One at a time, since a document may name hundreds, and the host decodes each. */
function readInTurn(path: string): Promise<string | undefined> {
  const to = useChat.getState().agent ?? undefined;
  const read = queue.then(() => call("previews.read", { to, path })).then(addressOf);
  queue = read.catch(() => {});
  return read;
}

export function LocalPicture({ path, alt, instead }: { path: string; alt: string; instead: ReactNode }) {
  const { value: address } = useLoaded(() => readInTurn(path), path);
  return address ? <img src={address} alt={alt || folderName(path)} className="inline rounded-md" /> : instead;
}
