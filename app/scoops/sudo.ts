import { ParlorError } from "../contract/errors.ts";
import type { Answer } from "../contract/pending.ts";
import { getAgent } from "../engine/agents.ts";
import type { Feature } from "../engine/core.ts";
import { settleWait } from "../engine/waits.ts";
import type { Decision } from "../licks/event.ts";
import type { Policy } from "../policy/policy.ts";
import type { ScoopContext } from "./context.ts";
import { handleOf, type ScoopRow } from "./scoop-rows.ts";

/**
 * A scoop's request to go beyond its reach is an approval like any other, which the user can always answer.
 * Its cone hears of it too, and may allow what it could have done itself.
 */
export function sudoRequests({ core, outbox, scoops }: ScoopContext, policy: Policy): Feature {
  const { sql } = core.store;

  function decide(allowed: boolean, { agent, data, by, text }: Decision): string | undefined {
    const wait = core.waits.get(data as string);
    if (by === "expiry" || wait?.question.kind !== "approval") return undefined;
    if (wait.answer) return "The request was already settled.";
    if (allowed && by === "agent" && !policy.mayItself(getAgent(core, agent), wait.question)) {
      throw new ParlorError(
        "refused",
        "You could not do this yourself without asking, so only the user can allow it. They have the card.",
      );
    }
    settleWait(core, wait.id, { allowed, by, text });
    return allowed ? "The scoop goes ahead." : "The scoop is told no.";
  }

  /** The one-shots below a scoop of the user's are theirs too. */
  function isUsersOwn({ startedBy, parent }: ScoopRow): boolean {
    const above = scoops.get(parent);
    return startedBy === null || (above !== undefined && isUsersOwn(above));
  }

  const channel = outbox.channel("sudo-request", {
    survivesStop: true,
    echo: true,
    confirm: (decision) => decide(true, decision),
    dismiss: (decision) => decide(false, decision),
  });

  return {
    onAsked({ id, agent, call, question }) {
      const scoop = scoops.get(agent);
      if (!scoop || call === null || question.kind !== "approval") return;
      const denial: Answer = { allowed: false, by: "agent", text: "You were started to stay within your limits." };
      if (scoop.brief.noEscalate) return void settleWait(core, id, denial);

      const cone = getAgent(core, scoop.cone);
      const mayConfirm = policy.mayItself(cone, question);
      // The user's own scoops answer to the user, and so does everything in ask mode.
      if (isUsersOwn(scoop) || (cone.mode === "ask" && !mayConfirm)) return;
      const { root, origin } = core.runs.latest(agent) ?? { root: 0, origin: "user" };
      const advice = mayConfirm
        ? "Confirm it if the job needs it; otherwise dismiss it."
        : "Only the user can allow this, and they have been asked. You may dismiss it.";
      const lick = channel.raise({
        agent: cone.id,
        source: agent,
        chain: { root, origin },
        cause: call,
        data: id,
        title: `${scoop.name} asks for more`,
        line: `The scoop ${handleOf(agent)} asks to go beyond its limits. ${advice}`,
        body: `${question.summary}\n${question.reason}`,
        severity: "warn",
      });
      sql("INSERT INTO sudo_requests VALUES (?, ?)").run(id, lick.id);
    },

    onSettled({ id }) {
      const asked = sql<{ lick: string }>("DELETE FROM sudo_requests WHERE wait = ? RETURNING lick").get(id);
      if (asked) outbox.withdraw(asked.lick, "It was settled first.");
    },
  };
}
