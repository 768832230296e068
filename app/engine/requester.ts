import { ProviderError, type ProviderErrorKind } from "../providers/provider-error.ts";
import type { Target } from "../providers/types.ts";
import { getAgent, modelOf } from "./agents.ts";
import { briefing, currentContext } from "./briefing.ts";
import { type Conversation, openConversation } from "./conversation.ts";
import { failureOf, noModel } from "./failures.ts";
import { storeDraft, storeReply } from "./replies.ts";
import { countDown, nextRetry } from "./retries.ts";
import { endRun } from "./runs.ts";
import type { Step } from "./step.ts";
import { streamReply } from "./stream.ts";
import { runAhead } from "./tool-runner.ts";
import { append } from "./transcript.ts";

/** How many replies in a row may be cut in the middle of their calls before the run gives up. */
const MAX_CUT_REPLIES = 3;

/**
 * Makes one agent's requests for as long as it is busy. All that it remembers is a cache or a count
 * of attempts, so a new one carries on correctly from the rows alone.
 */
export function createRequester() {
  let conversation: Conversation | undefined;
  let briefedOn = "";
  let streak = freshStreak(0);

  /** Brings the conversation up to the agent's head, after adding whatever the model must be told first. */
  async function prepare(step: Step, target: Target): Promise<Conversation> {
    const { core, run } = step;
    for (;;) {
      const agent = getAgent(core, step.agent.id);
      const current = conversation?.target === target && (await conversation.catchUp(agent.head));
      if (!current) conversation = await openConversation(core, agent, target);

      const circumstances = JSON.stringify([
        { ...agent, head: null },
        core.features.all("revision").map((revision) => revision(agent)),
      ]);
      const due =
        conversation && briefedOn === circumstances
          ? []
          : briefing(conversation, await currentContext(core, agent), run.reply === null);
      if (conversation?.endsWithReply())
        due.push({ kind: "note", text: "Your last reply ended early. Continue from there." });
      briefedOn = circumstances;
      if (conversation && due.length === 0) return conversation;
      await step.save(() => due.map((body) => append(core, agent.id, body)));
    }
  }

  async function ask(step: Step, model: string): Promise<void> {
    const { core, run } = step;
    const target = await core.models.resolve(model);
    for (const beforeRound of core.features.all("beforeRound")) await beforeRound(step, model);
    const reply = await streamReply(step, await prepare(step, target));
    const cuts = reply.stop === "length" || reply.stop === "overflow" ? streak.cuts + 1 : 0;
    streak = { ...freshStreak(run.id), cuts };
    const takeEarlyResults = runAhead(step, reply.stop === "tool_calls" ? reply.blocks : []);
    await step.save(() => storeReply(core, run, model, reply, takeEarlyResults(), cuts < MAX_CUT_REPLIES));
    if (reply.stop === "overflow") await mend(step, model, new ProviderError("overflow", "The window filled up."));
  }

  async function recover(step: Step, model: string, error: ProviderError): Promise<void> {
    const { core, run } = step;
    core.log(`${run.agent}: ${error.message} ${error.detail ?? ""}`);
    const retry = error.kind === "transient" ? nextRetry(run, error, streak.retries++) : undefined;
    if (retry) return countDown(step, model, retry, error.message);
    if (!streak.mended.has(error.kind)) {
      streak.mended.add(error.kind);
      if (await mend(step, model, error)) return;
    }
    streak = freshStreak(run.id);
    await step.save(() => endRun(core, run, failureOf(error)));
  }

  return async function request(step: Step): Promise<void> {
    const { core, run, live, signal, closing } = step;
    if (streak.run !== run.id) streak = freshStreak(run.id);
    const model = await modelOf(core, step.agent);
    if (!model) return step.save(() => endRun(core, run, noModel()));
    try {
      await ask(step, model);
    } catch (error) {
      const { draft } = live.snapshot();
      const why = signal.aborted && !closing.aborted ? "stopped" : "interrupted";
      if (draft.length > 0) await step.save(() => storeDraft(core, run, draft, why));
      if (signal.aborted) return;
      if (!(error instanceof ProviderError)) throw error;
      await recover(step, model, error);
    }
  };
}

/** What has gone wrong in a run since its last good reply. */
function freshStreak(run: number) {
  return { run, retries: 0, cuts: 0, mended: new Set<ProviderErrorKind>() };
}

/** True if the request has changed so that it is worth sending again. */
async function mend(step: Step, model: string, error: ProviderError): Promise<boolean> {
  if (error.kind === "reasoning" || error.kind === "image") {
    await resendWithout(step, error.kind);
    return true;
  }
  for (const mendRequest of step.core.features.all("mendRequest"))
    if (await mendRequest(step, model, error)) return true;
  return false;
}

/** A new context is what lets bytes that were already sent change. */
async function resendWithout({ core, agent, save }: Step, rejected: "reasoning" | "image"): Promise<void> {
  const context = await currentContext(core, agent);
  await save(() => {
    if (rejected === "reasoning") return void append(core, agent.id, context);
    append(core, agent.id, { ...context, dropsImages: true });
    append(core, agent.id, {
      kind: "notice",
      text: "The provider refused an image or a PDF, so the images so far are left out, and PDFs go as their text.",
    });
  });
}
