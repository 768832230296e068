import { EyeOff, TextCursorInput, X } from "lucide-react";
import { memo } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { MAX_SHOWN_TEXT_BYTES } from "../../app/contract/attachment-limits.ts";
import { type Attachment, distinct, isAttachment } from "../../app/contract/enclosures.ts";
import { formatBytes } from "../../app/contract/format-bytes.ts";
import type { Draft } from "../composer/draft.ts";
import { focusComposer, removeEnclosure } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { isStarting } from "../scoops/starting.ts";
import { IconButton } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { turnBackIntoText } from "./paste.ts";
import { TILE, Tile, TileFace } from "./tile.tsx";
import { cancelUpload, type Upload, uploadsOf, useUploading } from "./uploading.ts";

type TrayProps = { agent: Agent } & Omit<Draft, "text">;

/** A draft's attachments, above its text. Typing does not redraw it. */
export const Tray = memo(function Tray({ agent, enclosures = [], sending }: TrayProps) {
  const uploads = uploadsOf(agent, useUploading());
  const isWaiting = useUploading(({ waiting }) => waiting[agent.id] !== undefined);
  const drafted = enclosures.filter(isAttachment);
  const all = distinct([...drafted, ...sending.flatMap(({ enclosures = [] }) => enclosures.filter(isAttachment))]);
  if (all.length + uploads.length === 0) return null;

  return (
    <div className="px-2.5 pt-2.5">
      <ul aria-label="Attachments to send" className="flex max-h-[25vh] flex-wrap gap-1.5 overflow-y-auto p-0.5">
        {all.map((attachment) => (
          <Tile key={attachment.blob} attachment={attachment}>
            {drafted.includes(attachment) && <Actions agent={agent} attachment={attachment} />}
          </Tile>
        ))}
        {uploads.map((upload) => (
          <Arriving key={upload.id} upload={upload} />
        ))}
      </ul>
      <div role="status" className="px-1.5 text-xs *:pt-1.5">
        {drafted.some(({ kind }) => kind === "image") && !isStarting(agent) && (
          <VisionWarning key={agent.model} agent={agent} />
        )}
        {isWaiting && <p className="text-muted">This will be sent as soon as its files are ready.</p>}
      </div>
    </div>
  );
});

function Actions({ agent, attachment }: { agent: Agent; attachment: Attachment }) {
  function remove() {
    removeEnclosure(agent, attachment);
    focusComposer();
  }

  return (
    <>
      {attachment.kind === "text" && attachment.pasted && attachment.bytes <= MAX_SHOWN_TEXT_BYTES && (
        <IconButton
          size="small-icon"
          icon={TextCursorInput}
          label="Put back as text"
          onClick={() => turnBackIntoText(agent, attachment)}
        />
      )}
      <IconButton size="small-icon" icon={X} label={`Remove ${attachment.name}`} onClick={remove} />
    </>
  );
}

function Arriving({ upload }: { upload: Upload }) {
  const { name, bytes, sentBytes } = upload;
  function cancel() {
    cancelUpload(upload);
    focusComposer();
  }

  return (
    <li className={`${TILE} gap-2 pr-1 pl-1.25`}>
      <TileFace
        icon={<Spinner />}
        name={name}
        detail={`${Math.floor((100 * sentBytes) / Math.max(1, bytes))}% of ${formatBytes(bytes)}`}
      />
      <IconButton size="small-icon" icon={X} label={`Cancel ${name}`} onClick={cancel} />
    </li>
  );
}

function VisionWarning({ agent }: { agent: Agent }) {
  const { value: warning } = useLoaded(() => call("attachments.warning", { to: agent.id }));
  if (!warning) return null;
  return (
    <p className="flex gap-1.5 text-warning">
      <EyeOff className="mt-0.5 size-3.5" />
      <span className="wrap-anywhere">{warning}</span>
    </p>
  );
}
