import type { ClipboardEvent } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import type { Attachment } from "../../app/contract/enclosures.ts";
import { addToDraft, removeEnclosure } from "../composer/drafts.ts";
import { call, useConnection } from "../host/connection.ts";
import { attempt } from "../ui/toasts.tsx";
import { attachFiles } from "./uploading.ts";

/** Some pages: past this, a paste buries the question and slows every key that follows. */
const LONG_PASTE_CHARS = 10_000;

/** Attaches pasted files, and a paste that is too long to edit. Any other is left to the text box. */
export function pasteInto(agent: Agent, event: ClipboardEvent): void {
  const { files, types } = event.clipboardData;
  const text = event.clipboardData.getData("text/plain");
  // A spreadsheet or a word processor adds a picture of the text that was copied.
  const isDocument = text.trim() !== "" && types.includes("text/html");
  if (files.length > 0 && !isDocument) {
    event.preventDefault();
    attachFiles(agent, [...files]);
  } else if (text.length > LONG_PASTE_CHARS && useConnection.getState() === "online") {
    event.preventDefault();
    attachFiles(agent, [new File([text], "Pasted text.txt")], { pasted: true });
  }
}

export async function turnBackIntoText(agent: Agent, paste: Attachment): Promise<void> {
  const read = await attempt(call("attachments.text", { blob: paste.blob }));
  if (!read) return;
  removeEnclosure(agent, paste);
  addToDraft(agent, read.text);
}
