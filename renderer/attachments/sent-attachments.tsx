import { Paperclip } from "lucide-react";
import { type Enclosure, isAttachment } from "../../app/contract/enclosures.ts";
import { counted } from "../ui/wording.ts";
import { Picture, Tile } from "./tile.tsx";

export function SentAttachments({ enclosures = [] }: { enclosures?: Enclosure[] }) {
  const attachments = enclosures.filter(isAttachment);
  if (attachments.length === 0) return null;
  return (
    <ul aria-label="Attachments" className="flex max-w-[85%] flex-wrap items-end justify-end gap-1.5">
      {attachments.map((attachment) =>
        attachment.kind === "image" ? (
          <Picture key={attachment.blob} attachment={attachment} />
        ) : (
          <Tile key={attachment.blob} attachment={attachment} />
        ),
      )}
    </ul>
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
