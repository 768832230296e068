import { File, FileCode, FileText, ImageOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Attachment } from "../../app/contract/enclosures.ts";
import type { ImageRef } from "../../app/contract/entries.ts";
import { deferred } from "../ui/deferred.tsx";
import { describe } from "./describe.ts";
import { useStoredImage } from "./use-stored-image.ts";

const Viewer = deferred(async () => (await import("./viewer.tsx")).Viewer);

const ICONS = { pdf: <FileText />, text: <FileCode />, file: <File /> };
export const TILE = "flex h-12 max-w-full items-center rounded-lg border bg-canvas";

export function TileFace({ icon, name, detail }: { icon: ReactNode; name: string; detail: string }) {
  return (
    <>
      <span className="flex size-9 shrink-0 items-center justify-center overflow-hidden rounded-md bg-hover text-muted">
        {icon}
      </span>
      <span className="flex min-w-0 max-w-44 flex-col text-left">
        <bdi className="truncate font-medium text-sm">{name}</bdi>
        <span className="truncate text-faint text-xs tabular-nums">{detail}</span>
      </span>
    </>
  );
}

interface OpenerProps {
  attachment: Attachment;
  className: string;
  children: ReactNode;
}

/** Opens the larger view. */
function Opener({ attachment, className, children }: OpenerProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        title={attachment.name}
        className={className}
        onClick={() => setOpen(true)}
      >
        {children}
      </button>
      {open && <Viewer attachment={attachment} onClose={() => setOpen(false)} />}
    </>
  );
}

/** `children` are its actions. */
export function Tile({ attachment, children }: { attachment: Attachment; children?: ReactNode }) {
  const icon = attachment.kind === "image" ? <Thumbnail image={attachment.thumbnail} alt="" /> : ICONS[attachment.kind];
  return (
    <li className={`${TILE} ${children ? "pr-1" : ""}`}>
      <Opener attachment={attachment} className="flex h-full min-w-0 items-center gap-2 rounded-lg pr-2.5 pl-1.25">
        <TileFace icon={icon} name={attachment.name} detail={describe(attachment)} />
      </Opener>
      {children}
    </li>
  );
}

/** An image as itself. Its room is known before it loads, so the conversation does not jump. */
export function Picture({ attachment }: { attachment: Attachment & { kind: "image" } }) {
  const aspectRatio = Math.min(2, Math.max(0.5, attachment.width / attachment.height));
  return (
    <li className="flex h-28" style={{ aspectRatio }}>
      <Opener
        attachment={attachment}
        className="flex size-full cursor-zoom-in items-center justify-center overflow-hidden rounded-lg border bg-hover text-faint"
      >
        <Thumbnail image={attachment.thumbnail} alt={attachment.name} />
      </Opener>
    </li>
  );
}

function Thumbnail({ image, alt }: { image: ImageRef; alt: string }) {
  const { value, error } = useStoredImage(image);
  if (value) return <img src={value} alt={alt} draggable={false} className="size-full object-cover" />;
  return (
    <>
      {error && <ImageOff />}
      <span className="sr-only">{alt}</span>
    </>
  );
}
