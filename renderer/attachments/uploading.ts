import { create } from "zustand";
import type { Agent, Delivery } from "../../app/contract/agents.ts";
import { pastLimits, UPLOAD_PIECE_BYTES } from "../../app/contract/attachment-limits.ts";
import { type Attachment, isAttachment } from "../../app/contract/enclosures.ts";
import { messageOf } from "../../app/contract/errors.ts";
import { upload } from "../../app/contract/upload.ts";
import { draftOf, enclose } from "../composer/drafts.ts";
import { sendDraft } from "../composer/outgoing.ts";
import { call } from "../host/connection.ts";
import { showToast } from "../ui/toasts.tsx";

/** A file on its way to the host. It joins the draft once it is there. */
export interface Upload {
  id: number;
  agent: Agent;
  name: string;
  bytes: number;
  sentBytes: number;
  stop: AbortController;
}

interface Uploading {
  uploads: Upload[];
  /** By agent: the sending that was asked for while its files were still on their way. */
  waiting: Record<string, Delivery | undefined>;
}

export const useUploading = create<Uploading>(() => ({ uploads: [], waiting: {} }));

export const uploadsOf = ({ id }: Agent, { uploads } = useUploading.getState()) =>
  uploads.filter(({ agent }) => agent.id === id);
const attachedTo = (agent: Agent) => draftOf(agent).enclosures?.filter(isAttachment) ?? [];

let lastId = 0;
/** One file at a time: they keep their order, and leave the connection free for the chat. */
let lastInLine = Promise.resolve();

/** Takes the files that fit in the message, and says why if one does not. */
export function attachFiles(agent: Agent, files: File[], { pasted = false } = {}): void {
  for (const file of files) {
    const added = { name: file.name || "File", bytes: file.size };
    const problem = pastLimits([...attachedTo(agent), ...uploadsOf(agent), added]);
    if (problem) {
      showToast({ text: problem });
      continue;
    }
    const next: Upload = { ...added, id: ++lastId, agent, sentBytes: 0, stop: new AbortController() };
    useUploading.setState(({ uploads }) => ({ uploads: [...uploads, next] }));
    lastInLine = lastInLine.then(() => send(next, file, pasted));
  }
}

/** A message never leaves without a file that was meant to go with it: if one fails, it stays in the composer. */
export function sendWhenReady(agent: Agent, delivery: Delivery): void {
  const isReady = uploadsOf(agent).length === 0;
  setWaiting(agent, isReady ? undefined : delivery);
  if (isReady) sendDraft(agent, delivery);
}

export function cancelUpload({ id, agent, stop }: Upload): void {
  stop.abort();
  setWaiting(agent, undefined);
  forget(id);
}

export function hasFiles(agent: Agent): boolean {
  return attachedTo(agent).length + uploadsOf(agent).length > 0;
}

/** Follows a draft that has gone to another agent. */
export function moveUploads(from: Agent, to: Agent): void {
  useUploading.setState(({ uploads, waiting: { [from.id]: delivery, ...others } }) => ({
    uploads: uploads.map((upload) => (upload.agent.id === from.id ? { ...upload, agent: to } : upload)),
    waiting: { ...others, [to.id]: delivery },
  }));
}

async function send(next: Upload, file: File, pasted: boolean): Promise<void> {
  const [outcome] = await Promise.allSettled([upload(call, next.name, piecesOf(file, next))]);
  // Meanwhile it may have been moved, or cancelled.
  const agent = useUploading.getState().uploads.find(({ id }) => id === next.id)?.agent;
  if (!agent) return;
  forget(next.id);
  if (outcome.status === "rejected") {
    setWaiting(agent, undefined);
    const isUnreadable = outcome.reason instanceof DOMException;
    showToast({ text: isUnreadable ? `${next.name} cannot be read. Attach it again.` : messageOf(outcome.reason) });
    return;
  }
  addOnce(agent, pasted && outcome.value.kind === "text" ? { ...outcome.value, pasted } : outcome.value);
  const delivery = useUploading.getState().waiting[agent.id];
  if (delivery) sendWhenReady(agent, delivery);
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

export function setWaiting({ id }: Agent, delivery: Delivery | undefined): void {
  useUploading.setState(({ waiting }) => ({ waiting: { ...waiting, [id]: delivery } }));
}
