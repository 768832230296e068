import type { ImageRef } from "../../app/contract/entries.ts";
import { call, useConnection } from "../host/connection.ts";
import { useLoaded } from "../ui/use-loaded.ts";

/** `value` is an address for an `img`. One that failed while the host was away loads when it is back. */
export function useStoredImage({ blob, mediaType }: ImageRef) {
  const load = async () => `data:${mediaType};base64,${(await call("blobs.read", { blob })).base64}`;
  return useLoaded(load, `${blob} ${useConnection()}`);
}
