import type { ReturnedInput } from "../contract/agents.ts";
import { unsealed } from "../contract/enclosures.ts";
import type { InputRow } from "../store/inputs.ts";
import type { Core } from "./core.ts";

// A withdrawn message's way back to the composer. It is stored, so no lost reply, closed window or crash loses the text.

export function describeReturned(core: Core, agent: string): ReturnedInput[] {
  return core.inputs.returned(agent).map(({ id, body }) => ({ id, ...unsealed(body) }));
}

export function returnToComposer(core: Core, agent: string, withdrawn: InputRow[]): void {
  for (const { id } of withdrawn) core.inputs.update(id, { returned: 1 });
  if (withdrawn.length > 0) announceReturned(core, agent);
}

export function collectReturned(core: Core, agent: string, ids: number[]): void {
  for (const { id } of core.inputs.returned(agent)) if (ids.includes(id)) core.inputs.update(id, { returned: 0 });
  announceReturned(core, agent);
}

function announceReturned(core: Core, agent: string): void {
  core.events.toChat(agent, () => ({ type: "returned", returned: describeReturned(core, agent) }));
}
