import { create } from "zustand";
import type { Agent } from "../../app/contract/agents.ts";
import { pastLimits, UPLOAD_PIECE_BYTES } from "../../app/contract/attachment-limits.ts";
import { type Attachment, isAttachment } from "../../app/contract/enclosures.ts";
import { messageOf } from "../../app/contract/errors.ts";
import { upload } from "../../app/contract/upload.ts";
import { draftOf, enclose } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { showToast } from "../ui/toasts.tsx";

/** A file on its way to the host. It joins the draft once it is there. */
export interface Upload {
  id: number;
  agent: string;
  name: string;
  bytes: number;
  sentBytes: number;
  stop: AbortController;
}

interface Uploading {
  uploads: Upload[];
  /** By agent: the sending that was asked for while its files were still on their way. */
  waiting: Record<string, (() => void) | undefined>;
}

export const useUploading = create<Uploading>(() => ({ uploads: [], waiting: {} }));

const uploadsOf = (agent: string) => useUploading.getState().uploads.filter((upload) => upload.agent === agent);
const attachedTo = (agent: Agent) => draftOf(agent).enclosures?.filter(isAttachment) ?? [];

let lastId = 0;
/** One file at a time: they keep their order, and leave the connection free for the chat. */
let lastInLine = Promise.resolve();

/** Takes the files that fit in the message, and says why if one does not. */
export function attachFiles(agent: Agent, files: File[], { pasted = false } = {}): void {
  for (const file of files) {
    const added = { name: file.name || "File", bytes: file.size };
    const problem = pastLimits([...attachedTo(agent), ...uploadsOf(agent.id), added]);
    if (problem) {
      showToast({ text: problem });
      continue;
    }
    const next: Upload = { ...added, id: ++lastId, agent: agent.id, sentBytes: 0, stop: new AbortController() };
    useUploading.setState(({ uploads }) => ({ uploads: [...uploads, next] }));
    lastInLine = lastInLine.then(() => send(agent, next, file, pasted));
  }
}

/** A message never leaves without a file that was meant to go with it: if one fails, it stays in the composer. */
export function afterUploads(agent: Agent, sendDraft: () => void): void {
  if (uploadsOf(agent.id).length === 0) sendDraft();
  else setWaiting(agent.id, sendDraft);
}

export function cancelUpload({ id, agent, stop }: Upload): void {
  stop.abort();
  setWaiting(agent, undefined);
  forget(id);
}

async function send(agent: Agent, next: Upload, file: File, pasted: boolean): Promise<void> {
  try {
    const attachment = await upload(call, next.name, piecesOf(file, next));
    next.stop.signal.throwIfAborted();
    addOnce(agent, pasted && attachment.kind === "text" ? { ...attachment, pasted } : attachment);
  } catch (error) {
    if (next.stop.signal.aborted) return;
    setWaiting(agent.id, undefined);
    const isUnreadable = error instanceof DOMException;
    showToast({ text: isUnreadable ? `${next.name} cannot be read. Attach it again.` : messageOf(error) });
  }
  forget(next.id);
  const waiting = useUploading.getState().waiting[agent.id];
  if (!waiting || uploadsOf(agent.id).length > 0) return;
  setWaiting(agent.id, undefined);
  waiting();
}

function addOnce(agent: Agent, attachment: Attachment): void {
  const same = attachedTo(agent).find(({ blob }) => blob === attachment.blob);
  if (!same) enclose(agent, attachment);
  else if (same.name === attachment.name) showToast({ text: `${same.name} is already attached.` });
  else showToast({ text: `${attachment.name} is already attached, as ${same.name}.` });
}

async function* piecesOf(file: File, { id, stop }: Upload): AsyncGenerator<string> {
  for (let sentBytes = 0; sentBytes < file.size; sentBytes += UPLOAD_PIECE_BYTES) {
    stop.signal.throwIfAborted();
    useUploading.setState(({ uploads }) => ({
      uploads: uploads.map((upload) => (upload.id === id ? { ...upload, sentBytes } : upload)),
    }));
    yield new Uint8Array(await file.slice(sentBytes, sentBytes + UPLOAD_PIECE_BYTES).arrayBuffer()).toBase64();
  }
}

function forget(id: number): void {
  useUploading.setState(({ uploads }) => ({ uploads: uploads.filter((upload) => upload.id !== id) }));
}

function setWaiting(agent: string, sendDraft: (() => void) | undefined): void {
  useUploading.setState(({ waiting }) => ({ waiting: { ...waiting, [agent]: sendDraft } }));
}
