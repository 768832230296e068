import { attachmentSealer } from "../attachments/seal.ts";
import { isAttachment, isReference, type Message, type Sealed } from "../contract/enclosures.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Services } from "./handlers.ts";

/** The one place that settles how each kind of enclosure reads to a model. It runs once, as the message is sent. */
export async function seal(
  { core, home, references }: Services,
  agent: AgentRow,
  { text, enclosures = [] }: Message,
): Promise<Sealed[] | undefined> {
  const attachments = enclosures.filter(isAttachment);
  const sealAttachment = attachmentSealer(core, home, agent, attachments);
  const sealed: Sealed[] = [];
  for (const attachment of attachments) sealed.push(await sealAttachment(attachment));
  sealed.push(...(await references.seal(agent, text, enclosures.filter(isReference))));
  return sealed.length > 0 ? sealed : undefined;
}
