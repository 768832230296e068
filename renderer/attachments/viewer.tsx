import type { Attachment } from "../../app/contract/enclosures.ts";
import { inert } from "../../app/contract/visible.ts";
import { ScrollBox } from "../code/scroll-box.tsx";
import { call } from "../host/connection.ts";
import { Dialog } from "../ui/dialog.tsx";
import { LongText } from "../ui/long-text.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { describe } from "./describe.ts";
import { useStoredImage } from "./use-stored-image.ts";

const REMARK = "p-5 text-muted text-sm";

export function Viewer({ attachment, onClose }: { attachment: Attachment; onClose(): void }) {
  return (
    <Dialog list unread title={attachment.name} onClose={onClose}>
      {attachment.kind === "image" && <Image attachment={attachment} />}
      {attachment.kind === "pdf" && <Text blob={attachment.extracted.blob} />}
      {attachment.kind === "text" && <Text blob={attachment.blob} />}
      {attachment.kind === "file" && (
        <p className={REMARK}>Parlor cannot show this file. The agent is given a copy, to open with its own tools.</p>
      )}
      <p className="border-t px-5 py-2.5 text-faint text-xs">
        {describe(attachment)}
        {attachment.kind === "pdf" && " · only its text is shown here"}
      </p>
    </Dialog>
  );
}

function Image({ attachment }: { attachment: Attachment & { kind: "image" } }) {
  const { value, error } = useStoredImage(attachment.scaled);
  if (!value) return <p className={REMARK}>{error ?? "Loading the image…"}</p>;
  return <img src={value} alt={attachment.name} className="min-h-24 w-full bg-sunken object-scale-down" />;
}

function Text({ blob }: { blob: string }) {
  const { value, error } = useLoaded(() => call("attachments.text", { blob }), blob);
  if (!value?.text) return <p className={REMARK}>{error ?? (value ? "The file is empty." : "Loading the text…")}</p>;
  return (
    <ScrollBox label="Text" className="px-5 py-3 font-mono text-xs/5">
      <LongText text={inert(value.text)} />
      {!value.isWhole && <p className="pt-2 font-sans text-faint">Only the start of a file this long is shown.</p>}
    </ScrollBox>
  );
}
