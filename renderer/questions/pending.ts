import type { CallInput } from "../../app/contract/calls.ts";
import type { HostState } from "../../app/contract/events.ts";
import { concerns, isEcho, type Pending } from "../../app/contract/pending.ts";
import { focusComposer } from "../composer/drafts.ts";
import { byId, lookup } from "../host/agent-lookups.ts";
import { call } from "../host/connection.ts";
import { useAction } from "../ui/form.tsx";
import { attempt } from "../ui/toasts.tsx";

/** One row for each matter that waits on the user. */
export function matters({ pending }: HostState): Pending[] {
  return pending.filter((one) => !isEcho(one));
}

/** By cone, its scoops' included. Each row of the rail then looks at its own few, and not at everyone's. */
const byCone = lookup((host: HostState) => Map.groupBy(matters(host), ({ agent }) => coneOf(host, agent)));
const coneOf = ({ agents }: HostState, agent: string) => byId(agents).get(agent)?.scoop?.cone ?? agent;

/** The questions whose cards are in this agent's chat: its own, and for a cone those of its scoops. */
export function pendingIn(host: HostState, agent: string): Pending[] {
  const near = byCone(host).get(coneOf(host, agent)) ?? [];
  return near.filter((one) => concerns(one, agent, byId(host.agents)));
}

export function isHeldUp(host: HostState, agent: string): boolean {
  return host.pending.some((one) => one.agent === agent && one.call !== null);
}

type Reply = Omit<CallInput<"pending.settle">, "id">;

/** The focus leaves first, so that a second Enter cannot land on the next card. Resolves with whether it was settled. */
export async function settle({ id }: Pending, answer: Reply): Promise<boolean> {
  focusComposer();
  return (await attempt(call("pending.settle", { id, ...answer }))) !== undefined;
}

/** For an answer that the host may well refuse: its reason, and the focus, stay on the card. */
export function useSettling({ id }: Pending) {
  const { run, outcome, forget } = useAction();
  const send = (answer: Reply) => run(() => call("pending.settle", { id, ...answer }).then(focusComposer));
  return { send, outcome, forget };
}
