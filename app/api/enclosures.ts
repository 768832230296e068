import { attachmentSealer } from "../attachments/seal.ts";
import { type Enclosure, isAttachment, type Sealed } from "../contract/enclosures.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Services } from "./handlers.ts";

/** The one place that settles how each kind of enclosure reads to a model. It runs once, as the message is sent. */
export async function seal({ core, home }: Services, agent: AgentRow, enclosures: Enclosure[]): Promise<Sealed[]> {
  const sealAttachment = attachmentSealer(core, home, agent, enclosures.filter(isAttachment));
  const sealed: Sealed[] = [];
  for (const enclosure of enclosures) sealed.push(await sealAttachment(enclosure));
  return sealed;
}
