import type { HostAbilities } from "../abilities.ts";
import { activeCone, useCone } from "../cones/cones.ts";
import { isEcho } from "../contract/pending.ts";
import { noticeOf } from "../contract/permission-wording.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";

/** Tells of each new question, also while no window is open, and takes that back once it is settled. */
export function notifyOfQuestions(core: Core, { notify }: HostAbilities): void {
  if (!notify) return;
  const withdrawals = new Map<string, () => void>();
  core.events.onHost((event) => {
    if (event.type === "settled") {
      withdrawals.get(event.id)?.();
      withdrawals.delete(event.id);
    }
    if (event.type !== "asked" || isEcho(event.pending)) return;
    const { id, agent, question } = event.pending;
    const asking = getAgent(core, agent);
    const cone = asking.cone ?? agent;
    const notice = {
      ...noticeOf(asking.name, question),
      inActiveCone: activeCone(core).id === cone,
      open: () =>
        void core.store
          .commit(() => {
            useCone(core, cone);
            if (asking.cone) core.events.toHost({ type: "show-scoop", id: agent });
          })
          .catch((error) => core.log("A notification's cone did not open.", error)),
    };
    withdrawals.set(id, notify(notice));
  });
}
