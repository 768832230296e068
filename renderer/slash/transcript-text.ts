import type { Agent } from "../../app/contract/agents.ts";
import { useChat } from "../chat/chat-store.ts";
import { call } from "../host/connection.ts";

/** More would stall the window and whatever it is pasted into. */
const MAX_COPIED_CHARS = 20_000_000;

/** One agent's conversation as dated Markdown, down to the reply that is still being written. */
export async function transcriptText({ id: to }: Agent): Promise<string> {
  let part = await call("chat.export", { to, format: "markdown" });
  let text = part.text;
  while (part.next?.agent === to) {
    if (text.length > MAX_COPIED_CHARS)
      throw new Error("This conversation is too long to copy. Export it from its menu.");
    part = await call("chat.export", { to, format: "markdown", cursor: part.next });
    text += part.text;
  }
  const { chat } = useChat.getState();
  const draft = chat?.agent === to ? (chat.activity?.draft ?? []) : [];
  const soFar = draft.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n\n");
  const dated = text.replace("\n\n", `\n\n_Copied ${new Date().toISOString()}_\n\n`);
  return soFar ? `${dated}_Still being written:_\n\n${soFar}\n` : dated;
}
