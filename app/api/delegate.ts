import type { ScoopLine } from "../contract/delegate.ts";
import { ParlorError } from "../contract/errors.ts";
import { getAgent } from "../engine/agents.ts";
import { admit, openHandle } from "../engine/handles.ts";
import { awaitAnswers, isAtWork } from "../one-shots/answers.ts";
import { openAttachments } from "../one-shots/attachments.ts";
import { creatorOf, ownScoop, ownScoops } from "../one-shots/owner.ts";
import { tellParent } from "../one-shots/progress.ts";
import { askerOf, takeCommission } from "../one-shots/requests.ts";
import { startOneShot } from "../one-shots/start.ts";
import { approveDrop, refuseUnconfirmed } from "../scoops/confirm-drop.ts";
import { reportPath } from "../scoops/folder.ts";
import { demandLive, dropScoop, renameScoop, request } from "../scoops/life.ts";
import { handleOf, type ScoopRow } from "../scoops/scoop-rows.ts";
import { beginWait } from "../scoops/waits.ts";
import type { Caller, HandlersOf, Services } from "./handlers.ts";
import { invocationOf } from "./invocation.ts";
import { describeRoles } from "./scoops.ts";

/** Agents' commands make these calls too, so every scoop is found through `ownScoop`. */
export function delegateHandlers({ core, home, scoops, pipes, oneShots: { desk } }: Services): HandlersOf<"delegate"> {
  const { transaction } = core.store;
  const attachments = openAttachments(desk);

  function lineOf({ id, name, brief, state }: ScoopRow): ScoopLine {
    const doing = state !== "live" ? "stopped" : isAtWork(desk, id) ? "working" : "idle";
    return { id, handle: handleOf(id), name, role: brief.role?.name ?? null, state: doing };
  }

  function find(caller: Caller, handles: string[]): ScoopRow[] {
    const found = handles.map((handle) => ownScoop(desk, invocationOf(core, caller), handle));
    return [...new Map(found.map((scoop) => [scoop.id, scoop])).values()];
  }

  return {
    async "delegate.start"(typed, caller) {
      const piped = await pipes.take(caller.signal);
      const started = await startOneShot(desk, invocationOf(core, caller), { ...typed, piped });
      if ("full" in started) return started;
      attachments.attach(caller.signal, started.id);
      return lineOf(started);
    },

    "delegate.answer": ({ detachAfterMs }, caller) => attachments.answer(caller.signal, detachAfterMs),

    async "delegate.spawn"(typed, caller) {
      const by = invocationOf(core, caller);
      const piped = await pipes.take(caller.signal);
      return lineOf(transaction(await takeCommission(desk, by, creatorOf(desk, by), { ...typed, piped })));
    },

    "delegate.list": (_, caller) => ownScoops(desk, invocationOf(core, caller)).map(lineOf),

    "delegate.roles": (_, caller) => describeRoles(scoops.roles, creatorOf(desk, invocationOf(core, caller)).folder),

    "delegate.status"({ handle }, caller) {
      const scoop = ownScoop(desk, invocationOf(core, caller), handle);
      const { model, folder } = getAgent(core, scoop.id);
      const report = desk.requests.latest(scoop.id);
      const waitingFor = core.waits.parking(scoop.id).map(({ id, question }) => `${id}: ${question.summary}`);
      const lastReport = report && { status: report.status, path: scoop.depth > 0 ? null : reportPath(home, report) };
      return { ...lineOf(scoop), model, folder, waitingFor, lastReport: lastReport ?? null };
    },

    "delegate.rename": ({ handle, name }, caller) =>
      transaction(() => {
        const by = invocationOf(core, caller);
        admit(core, by);
        return lineOf(renameScoop(desk, ownScoop(desk, by, handle).id, name));
      }),

    async "delegate.send"({ handle, text: words, followUp }, caller) {
      const piped = await pipes.take(caller.signal);
      transaction(() => {
        const by = invocationOf(core, caller);
        if (handle.trim().toLowerCase() === "parent") return tellParent(desk, by, words);
        const scoop = ownScoop(desk, by, handle);
        const { text = words, enclosed: enclosures } = piped?.(getAgent(core, scoop.id), words) ?? {};
        // A one-shot has only the one answer, which goes to the command that started it.
        request(desk, by, scoop, text, {
          delivery: followUp ? "follow-up" : "steer",
          waits: scoop.depth > 0,
          enclosures,
        });
      });
    },

    "delegate.wait"({ handles, timeoutMs }, caller) {
      const ids = find(caller, handles).map(({ id }) => id);
      return awaitAnswers(desk, invocationOf(core, caller), ids, timeoutMs);
    },

    "delegate.notify"({ handles, timeoutMs }, caller) {
      const by = invocationOf(core, caller);
      const awaited = find(caller, handles);
      const oneShot = awaited.find(({ depth }) => depth > 0);
      if (oneShot) {
        const sentence = `${handleOf(oneShot.id)} is a one-shot, which answers its caller by itself. Leave out --notify.`;
        throw new ParlorError("refused", sentence);
      }
      transaction(() => {
        admit(core, by);
        const deadline = timeoutMs === undefined ? null : core.clock.now() + Math.round(timeoutMs);
        beginWait(desk, creatorOf(desk, by).id, by, awaited, deadline);
        core.store.afterCommit(scoops.onWait);
      });
    },

    async "delegate.stop"({ handle }, caller) {
      const by = invocationOf(core, caller);
      const scoop = ownScoop(desk, by, handle);
      const asker = askerOf(desk, by);
      if (asker) await approveDrop(desk, desk.policy, asker, scoop.id);
      else refuseUnconfirmed(desk, scoop.id);
      transaction(() => {
        admit(core, by);
        demandLive(scoop);
        if (desk.oneShots.get(scoop.id)?.caller === by.agent) desk.oneShots.update(scoop.id, { quiet: 1 });
        dropScoop(desk, by, scoop);
      });
      await openHandle(core, by, scoop.id).waitForIdle({ background: true });
    },
  };
}
