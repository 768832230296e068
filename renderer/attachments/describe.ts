import type { Attachment } from "../../app/contract/enclosures.ts";
import { formatBytes } from "../../app/contract/format-bytes.ts";
import { counted } from "../ui/wording.ts";

export function describe(attachment: Attachment): string {
  const size = formatBytes(attachment.bytes);
  if (attachment.kind === "image") return `${attachment.width} × ${attachment.height} · ${size}`;
  if (attachment.kind === "pdf") return `${counted(attachment.pages, "page")} · ${size}`;
  return attachment.kind === "text" ? size : `${size} · as a path`;
}
