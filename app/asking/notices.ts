import type { HostAbilities } from "../abilities.ts";
import { activeCone, useCone } from "../cones/cones.ts";
import { type Notice, noticeOf, noticeText } from "../contract/notices.ts";
import { isEcho } from "../contract/pending.ts";
import { describeAgent, getAgent } from "../engine/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { textOf } from "../engine/transcript.ts";
import type { StoredReply } from "../store/entries.ts";
import type { RunRow } from "../store/runs.ts";

/** Someone who asked less long ago is probably still waiting for the answer. */
const LONG_WORK_MS = 30_000;

type Words = Pick<Notice, "title" | "body">;

/**
 * Decides what is worth a notification, and takes each back once it is stale. The desktop host shows it, also while
 * no window is open, and in a browser the page does. Both leave out what is in front of the user.
 */
export function notices(core: Core, { notify }: HostAbilities): Feature {
  const withdrawals = new Map<string, (() => void) | undefined>();

  function tell(id: string, agent: string, words: Words) {
    withdraw(id);
    const cone = getAgent(core, agent).cone ?? agent;
    const show = () => {
      useCone(core, cone);
      if (cone !== agent) core.events.toHost({ type: "show-scoop", id: agent });
    };
    const open = () => void core.store.commit(show).catch((error) => core.log("A notification did not open.", error));
    core.events.toHost({ type: "notice", notice: { id, agent, cone, ...words } });
    withdrawals.set(id, notify?.({ ...words, inActiveCone: activeCone(core).id === cone, open }));
  }

  function withdraw(id: string) {
    withdrawals.get(id)?.();
    if (withdrawals.delete(id)) core.events.toHost({ type: "notice-withdrawn", id });
  }

  /** Work that goes on, in a further run or in scoops, has not ended. A scoop's end is its cone's to tell of. */
  function endingOf(run: RunRow): Words | undefined {
    const root = core.inputs.get(run.root);
    const isLong = run.origin === "user" && core.clock.now() - (root?.at ?? run.startedAt) >= LONG_WORK_MS;
    const row = core.agents.get(run.agent);
    if (!row || !(run.state === "failed" || (run.state === "done" && isLong))) return undefined;
    const { name, scoop, status, halted } = describeAgent(core, row);
    if (status === "working" || (scoop && (scoop.oneShot || root?.agent !== run.agent))) return undefined;
    if (halted) return { title: `${name} needs you`, body: noticeText(halted) };
    if (core.runs.open().some((other) => other.root === run.root)) return undefined;
    const answer = run.reply === null ? "" : textOf(core.entries.get<StoredReply>(run.reply).blocks);
    return { title: `${name} has finished`, body: noticeText(core.secrets.mask(answer)) };
  }

  core.events.onHost((event) => {
    if (event.type === "settled" || event.type === "agent-deleted") withdraw(event.id);
    if (event.type === "agent" && event.agent.status === "working") withdraw(event.agent.id);
    if (event.type !== "asked" || isEcho(event.pending)) return;
    const { id, agent, question } = event.pending;
    // It may have been refused in the commit that raised it.
    if (!core.waits.get(id)?.answer) tell(id, agent, noticeOf(getAgent(core, agent).name, question));
  });

  return {
    onRunEnded: (run) =>
      core.store.afterCommit(() => {
        const ending = endingOf(run);
        if (ending) tell(run.agent, run.agent, ending);
      }),
  };
}
