import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import type { Answer, PlanReview } from "../contract/pending.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { submit } from "../engine/inbox.ts";
import { defineTool, type Tool } from "../engine/tool.ts";
import { textOf } from "../engine/transcript.ts";
import { openWait, settleWait } from "../engine/waits.ts";
import type { AgentRow } from "../store/agents.ts";
import type { StoredReply } from "../store/entries.ts";
import { leavePlanMode } from "./modes.ts";

/** Far more than anyone reviews, and little enough that an edited plan fits a result whole. */
const MAX_PLAN_CHARS = 20_000;
const MAX_SUMMARY_CHARS = 100;

const PLANNING =
  "When the user wants work done, look into it, then call propose_plan with the steps. Answer a plain question in words, with no plan.";

/** Plan mode ends in a card. The tool is listed in every mode, so that a change of mode keeps the provider's cache. */
export function planReview(core: Core): Feature {
  const tool = planTool(core);

  /** A plan that came as an answer holds up no call, so the conversation may simply move on from it. */
  function withdrawOffers(agent: string, by: Answer["by"]) {
    for (const wait of core.waits.open()) {
      if (wait.agent === agent && wait.call === null && wait.question.kind === "plan")
        settleWait(core, wait.id, { allowed: false, by });
    }
  }

  return {
    tools: () => [tool],
    sections: (agent) => ({ planning: isPlanning(agent) ? PLANNING : undefined }),
    onPlaced: (input) => withdrawOffers(input.agent, "message"),
    onForked: (agent) => withdrawOffers(agent, "expiry"),
    onStop: (agent) => withdrawOffers(agent, "stop"),

    onRunEnded({ agent, state, reply }) {
      if (state !== "done" || reply === null || !isPlanning(getAgent(core, agent))) return;
      const answer = textOf(core.entries.get<StoredReply>(reply).blocks);
      if (!readsAsPlan(answer) || core.inputs.queued(agent).some(({ wakes }) => wakes)) return;
      openWait(core, { agent, call: null, question: reviewOf(answer), expiresAt: null });
    },

    onSettled({ agent, call, question }, answer) {
      if (question.kind !== "plan") return;
      const text = answer.text?.trim();
      if (answer.allowed && text === "")
        throw new ParlorError("invalid", "The plan is empty. Write one, or reject it.");
      if (answer.allowed) leavePlanMode(core, agent);
      const edited = editedPlan(question, answer);
      const message = answer.allowed ? `Go ahead with ${edited ? `this plan:\n\n${edited}` : "your plan."}` : text;
      if (call === null && message)
        submit(core, agent, { body: { kind: "user", text: message }, delivery: "follow-up" });
    },
  };
}

/** A scoop only reports to its cone, whose plan it is. */
const isPlanning = ({ mode, cone }: AgentRow) => mode === "plan" && cone === null;

function planTool(core: Core): Tool {
  return defineTool({
    name: "propose_plan",
    description: "Only in plan mode: show the user your plan. Once they accept it, plan mode ends and you do the work.",
    input: z.object({ plan: z.string().trim().min(1).max(MAX_PLAN_CHARS).describe("Markdown") }),
    effect: "change",
    async run({ plan }, call) {
      // After a restart, an accepted plan has already ended the mode.
      if (!isPlanning(call.agent) && core.waits.ofCall(call.id).length === 0)
        throw new ParlorError(
          "refused",
          call.agent.cone === null
            ? "You are not in plan mode, so no plan needs accepting. Do the work."
            : "Only a cone proposes plans. Put yours in your answer.",
        );
      const review = reviewOf(plan);
      const answer = await call.ask(review);
      return { text: answer.allowed ? accepted(editedPlan(review, answer)) : rejected(answer) };
    },
  });
}

function accepted(edited: string | undefined): string {
  return edited
    ? `The user edited the plan and accepted it. Plan mode is over: carry out their version now.\n\n${edited}`
    : "The user accepted the plan. Plan mode is over: carry it out now.";
}

function rejected({ by, text = "" }: Answer): string {
  if (by === "stop" || by === "expiry") return "The plan was not accepted: nobody reviewed it. Change nothing.";
  return text.trim()
    ? `The user did not accept the plan. Keep planning, with their note in mind: ${text.trim()}`
    : "The user did not accept the plan. Ask what they would like changed.";
}

function editedPlan({ plan }: PlanReview, { text }: Answer): string | undefined {
  return text?.trim() === plan ? undefined : text?.trim();
}

function reviewOf(plan: string): PlanReview {
  const firstLine = plan.split("\n", 1)[0] ?? "";
  const title = firstLine
    .replace(/^(#+|[-*]|\d+[.)])\s+|\*\*/g, "")
    .slice(0, MAX_SUMMARY_CHARS)
    .toWellFormed();
  return { kind: "plan", summary: title, plan };
}

/** It calls itself a plan at the start or in a heading, or it numbers its steps. An answer to a question seldom does. */
function readsAsPlan(answer: string): boolean {
  const named = /^.{0,80}\bplan\b(?! mode)/i.test(answer) || /^#+ .{0,80}\bplan\b/im.test(answer);
  const step = (number: number) => new RegExp(`^[#* ]{0,8}(step )?${number}[.):]`, "im").test(answer);
  return answer.length <= MAX_PLAN_CHARS && (named || (step(1) && step(2)));
}
