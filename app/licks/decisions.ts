import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import type { LickAction } from "../contract/licks.ts";
import { getAgent } from "../engine/agents.ts";
import type { Feature } from "../engine/core.ts";
import { defineTool, type Tool } from "../engine/tool.ts";
import { openWait, settleWait } from "../engine/waits.ts";
import { actionsOf, type LickEvent } from "./event.ts";
import { shownLine } from "./form.ts";
import { type LickRow, lickId } from "./lick-rows.ts";
import { abandonDecision, type Post } from "./queues.ts";

const DONE = { confirm: "confirmed", dismiss: "dismissed" };
/** Tells an agent what the user decided. It is a channel of its own so that its licks offer no actions. */
export const OUTCOMES = "decision";

/** The question is open from the moment the lick is raised, so the user sees it even while its agent is held. */
export function askAbout({ core, rows, rulesOf }: Post, { id, agent, channel, content }: LickRow): void {
  if (!agent) return;
  const actions = actionsOf(rulesOf(channel));
  const question = {
    kind: "lick",
    summary: shownLine(content),
    lick: lickId(id),
    body: content.body,
    actions,
    echo: rulesOf(channel).echo,
  } as const;
  rows.update(id, { decidedIn: null, wait: openWait(core, { agent, call: null, question, expiresAt: null }).id });
}

export function decisions(post: Post, raise: (channel: string, event: LickEvent) => void): Feature {
  const { core, rows } = post;
  /** What the handler said, for the tool call that is settling it in this same transaction. */
  let said = "";

  function decide(agent: string, id: string, action: LickAction, reason: string | undefined): string {
    const lick = rows.named(id);
    if (lick?.agent !== agent || lick.entry === null) throw new ParlorError("not-found", `You have no lick ${id}.`);
    if (!lick.wait) throw new ParlorError("refused", `${id} offers no actions: there is nothing to decide.`);
    const answer = core.waits.get(lick.wait)?.answer;
    if (answer) throw new ParlorError("refused", `${id} was already ${DONE[answer.allowed ? "confirm" : "dismiss"]}.`);
    settleWait(core, lick.wait, { allowed: action === "confirm", text: reason, by: "agent" });
    return said;
  }

  const tool = (action: LickAction, description: string): Tool =>
    defineTool({
      name: `lick_${action}`,
      description,
      input: z.object({ lick_id: z.string(), reason: z.string().optional() }),
      effect: "change",
      async run({ lick_id, reason }, call) {
        let more = "";
        await call.begin(null, () => {
          more = decide(call.agent.id, lick_id, action, reason);
        });
        return { text: `You ${DONE[action]} ${lick_id}. ${more}`.trim() };
      },
      recover: async ({ lick_id }) => ({ text: `You ${DONE[action]} ${lick_id}.` }),
    });
  const tools = [
    tool("confirm", "Accept a pending lick whose actions include confirm."),
    tool("dismiss", "Decline a pending lick whose actions include dismiss."),
  ];

  return {
    tools: () => tools,

    onSettled({ agent, question }, { allowed, by, text }) {
      const lick = question.kind === "lick" ? rows.named(question.lick) : undefined;
      if (!lick) return;
      const action = allowed ? "confirm" : "dismiss";
      const handler = post.rulesOf(lick.channel)[action];
      const id = lickId(lick.id);
      if (!handler && by !== "expiry") throw new ParlorError("refused", `${id} cannot be ${DONE[action]}.`);
      rows.update(lick.id, { decidedIn: getAgent(core, agent).head });
      said = handler?.({ agent, source: lick.source, data: lick.content.data, by, text }) ?? "";
      if (by !== "user") return;
      const { title, chain } = lick.content;
      const line = `The user ${DONE[action]} ${id}. ${said}`;
      const shown = `You ${DONE[action]} it.`;
      raise(OUTCOMES, { agent, source: id, title, line, shown, body: text, chain, quiet: lick.quiet === 1 });
    },

    /** A lick is pending exactly when the branch holds it and not its outcome. */
    onForked(agent) {
      const licks = rows.decidable(agent);
      if (licks.length === 0) return;
      const after = Math.min(...licks.flatMap(({ entry, decidedIn }) => [entry ?? 0, decidedIn ?? entry ?? 0])) - 1;
      const links = core.entries.walkBack(getAgent(core, agent).head, { after });
      const branch = new Set<number | null>(links.map(({ id }) => id));
      for (const lick of licks) {
        if (!branch.has(lick.entry)) abandonDecision(post, lick);
        else if (!branch.has(lick.decidedIn) && core.waits.get(lick.wait ?? "")?.answer) askAbout(post, lick);
      }
    },
  };
}
