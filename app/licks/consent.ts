import { ParlorError } from "../contract/errors.ts";
import { TRIGGER_NOUNS } from "../contract/licks.ts";
import type { Core } from "../engine/core.ts";
import type { AgentRow } from "../store/agents.ts";
import { coneOf } from "../store/agents.ts";
import type { Authority } from "./authority.ts";
import { keyOf } from "./definitions.ts";
import type { Outbox } from "./outbox.ts";
import type { Trigger } from "./trigger.ts";
import type { TriggerRow, TriggerRows } from "./trigger-rows.ts";

export type Consent = ReturnType<typeof openConsent>;

/** Keeps a trigger that an agent wrote from reaching further than the agent can, until the user agrees. */
export function openConsent(core: Core, outbox: Outbox, rows: TriggerRows, authority: Authority, onAgreed: () => void) {
  const agreed = ({ agent }: TriggerRow) => ({ authors: "[]", owner: agent, asked: null });

  const questions = outbox.channel("config", {
    survivesStop: true,
    confirm({ by, data }) {
      if (by !== "user") throw new ParlorError("refused", "Only the user can agree to this. It is waiting for them.");
      const row = rows.get(Number(data));
      if (!row?.asked) return "It has changed or gone since.";
      rows.update(row.id, agreed(row));
      core.store.afterCommit(onAgreed);
      return "It is now in force.";
    },
    dismiss: () => "It stays paused.",
  });

  function objection(author: AgentRow, trigger: Trigger, { owner }: TriggerRow): string | undefined {
    const stranger = (id: string | null) => {
      const agent = core.agents.get(id ?? "");
      return agent && coneOf(agent) !== coneOf(author) ? agent.name : undefined;
    };
    if (stranger(trigger.agent)) return `it wakes another cone, ${stranger(trigger.agent)}`;
    if (stranger(owner)) return `it was set up for another cone, ${stranger(owner)}`;
    const woken = core.agents.get(trigger.agent);
    if (woken && authority.outreaches(woken, author))
      return `it wakes ${woken.name}, which may do more than ${author.name}`;
    if (trigger.kind !== "fswatch" || authority.sight(author).mayRead(trigger.root)) return undefined;
    return `it watches ${trigger.root}, which ${author.name} may not read`;
  }

  function ask(agent: string, trigger: Trigger, why: string): string {
    const what = `${TRIGGER_NOUNS[trigger.kind]} "${trigger.name}"`;
    const terms = {
      When: trigger.kind === "cron" && trigger.schedule,
      Watches: trigger.kind === "fswatch" && `${trigger.glob} in ${trigger.root}`,
      Signed: trigger.kind === "webhook" && (trigger.secret ? "yes" : "no"),
      Message: trigger.message,
    };
    return questions.raise({
      agent,
      source: keyOf(trigger),
      title: `Allow the ${what}?`,
      severity: "warn",
      quiet: true,
      data: trigger.id,
      line: `The ${what} stays paused until the user agrees: ${why}.`,
      shown: `The ${what} stays paused until you agree: ${why}.`,
      body: Object.entries(terms)
        .flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
        .join("\n"),
    }).id;
  }

  function withdraw({ asked }: TriggerRow): void {
    if (asked) outbox.withdraw(asked, "No longer in question.");
  }

  return {
    withdraw,

    /** What the row becomes when the user agrees elsewhere than on the card. */
    agree(row: TriggerRow) {
      withdraw(row);
      return agreed(row);
    },

    /** The lick that asks about a trigger, raised if need be; null if there is nothing to ask. */
    review(trigger: Trigger, row: TriggerRow): string | null {
      for (const id of trigger.authors) {
        const author = core.agents.get(id);
        // Deleting a cone is no way to agree to what it asked for.
        if (!author && row.asked) return row.asked;
        const why = author && objection(author, trigger, row);
        if (why) return row.asked ?? ask(id, trigger, why);
      }
      withdraw(row);
      return null;
    },
  };
}
