import { callId } from "../contract/entries.ts";
import type { NoteReview } from "../contract/memory.ts";
import { counted } from "../contract/wording.ts";
import type { Core } from "../engine/core.ts";
import { openWait, settleWait } from "../engine/waits.ts";
import type { Participant, Turns } from "../rewind/participant.ts";

const say = (verb: string, { length }: unknown[]) =>
  length > 0 ? [`${verb} ${counted(length, "note")} that you had not answered.`] : [];

/** A note that still waits for a yes goes with the turn that wrote it. Those that were kept stay. */
export function notesInRewinds(core: Core): Participant<NoteReview[]> {
  const waitingIn = (turns: Turns) =>
    core.waits.open().flatMap(({ id, agent, question }) => {
      // A branch shares its calls with the cone that it came from, but not that cone's cards.
      if (agent !== turns.agent.id || question.kind !== "memory") return [];
      const { writer } = question.source;
      return writer && turns.calls.has(callId(writer.entry, writer.block)) ? { id, question } : [];
    });

  return {
    name: "notes",
    plan: (turns) => say("Withdraws", waitingIn(turns)),

    apply(turns) {
      const waiting = waitingIn(turns);
      for (const { id } of waiting) settleWait(core, id, { allowed: false, by: "expiry" });
      return { said: say("Withdrew", waiting), taken: waiting.map(({ question }) => question) };
    },

    undo(questions, agent) {
      for (const question of questions) openWait(core, { agent: agent.id, call: null, question, expiresAt: null });
      return say("Brought back", questions);
    },
  };
}
