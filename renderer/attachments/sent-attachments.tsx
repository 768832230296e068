import { Paperclip } from "lucide-react";
import { type Enclosure, isAttachment } from "../../app/contract/enclosures.ts";
import { counted } from "../ui/wording.ts";
import { Picture, Tile } from "./tile.tsx";

const ROW = "mb-0.5 flex max-w-[85%] flex-wrap justify-end gap-1.5";

export function SentAttachments({ enclosures = [] }: { enclosures?: Enclosure[] }) {
  const attachments = enclosures.filter(isAttachment);
  const images = attachments.filter((attachment) => attachment.kind === "image");
  const files = attachments.filter(({ kind }) => kind !== "image");
  return (
    <>
      {images.length > 0 && (
        <ul aria-label="Attached images" className={ROW}>
          {images.map((image) => (
            <Picture key={image.blob} attachment={image} />
          ))}
        </ul>
      )}
      {files.length > 0 && (
        <ul aria-label="Attached files" className={ROW}>
          {files.map((file) => (
            <Tile key={file.blob} attachment={file} />
          ))}
        </ul>
      )}
    </>
  );
}

/** For a message that has only one line to show itself in. */
export function AttachmentCount({ enclosures = [] }: { enclosures?: Enclosure[] }) {
  const names = enclosures.filter(isAttachment).map(({ name }) => name);
  if (names.length === 0) return null;
  return (
    <span title={names.join("\n")} className="flex min-w-0 max-w-[40%] items-center gap-1 px-1 text-faint text-xs">
      <Paperclip className="size-3" />
      <span className="truncate">{names.length === 1 ? names[0] : counted(names.length, "file")}</span>
    </span>
  );
}
