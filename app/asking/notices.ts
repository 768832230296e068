import type { HostAbilities } from "../abilities.ts";
import { activeCone, useCone } from "../cones/cones.ts";
import { type Notice, noticeOf, noticeText, unmarked } from "../contract/notices.ts";
import { isEcho } from "../contract/pending.ts";
import { numberedName } from "../contract/scoops.ts";
import { describeAgent, getAgent } from "../engine/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { textOf } from "../engine/transcript.ts";
import type { StoredReply } from "../store/entries.ts";
import type { InputRow } from "../store/inputs.ts";
import { isOpen, type RunRow } from "../store/runs.ts";

/** Someone who asked less long ago is probably still waiting for the answer. */
const LONG_WORK_MS = 30_000;

type Words = Pick<Notice, "title" | "body">;

/** A question's notice has the question's id, and a failure's the agent's. */
const finishOf = (agent: string) => `${agent} finished`;

const isUsersWork = ({ origin, wakes }: InputRow) => origin === "user" && wakes === 1;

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

  /** A scoop's end is its cone's to tell of, unless the user gave it the work. */
  function tellOfEnd(run: RunRow): void {
    // An event that joins a run becomes its origin, but the user is still waiting for what they asked.
    const asked = run.origin === "user" ? run : core.inputs.placedIn(run.id).findLast(isUsersWork);
    const chain = (asked ?? run).root;
    const root = core.inputs.get(chain);
    const isLong = asked && (root ? core.clock.now() - root.at : run.workedMs) >= LONG_WORK_MS;
    const row = core.agents.get(run.agent);
    if (!row || !(run.state === "failed" || (run.state === "done" && isLong))) return;
    const { id, scoop, halted } = describeAgent(core, row);
    const name = numberedName(row);
    if (scoop && (scoop.oneShot || root?.agent !== id)) return;
    if (halted) tell(id, id, { title: `${name} needs you`, body: noticeText(halted) });
    // Work that goes on, in a further run or in scoops, has not ended.
    if (run.state !== "done" || worksForUser(id) || core.runs.open().some((other) => other.root === chain)) return;
    const answer = run.reply === null ? "" : textOf(core.entries.get<StoredReply>(run.reply).blocks);
    tell(finishOf(id), id, { title: `${name} has finished`, body: noticeText(unmarked(core.secrets.mask(answer))) });
  }

  /** A schedule or a watch that wakes the agent does not mean that the user has seen its answer. */
  function worksForUser(agent: string): boolean {
    const run = core.runs.latest(agent);
    return isOpen(run) && run.origin === "user";
  }

  core.events.onHost((event) => {
    if (event.type === "settled") withdraw(event.id);
    if (event.type === "agent-deleted") for (const id of [event.id, finishOf(event.id)]) withdraw(id);
    if (event.type === "agent" && withdrawals.size > 0) {
      const { id, halted, archived } = event.agent;
      if (!halted) withdraw(id);
      if (archived || worksForUser(id)) withdraw(finishOf(id));
    }
    if (event.type !== "asked" || isEcho(event.pending)) return;
    const { id, agent, question } = event.pending;
    // It may have been refused in the commit that raised it.
    if (!core.waits.get(id)?.answer) tell(id, agent, noticeOf(numberedName(getAgent(core, agent)), question));
  });

  return { onRunEnded: (run) => core.store.afterCommit(() => tellOfEnd(run)) };
}
