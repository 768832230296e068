import { replyOf } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Refinement } from "../contract/refine.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { submit } from "../engine/inbox.ts";
import { settleWait } from "../engine/waits.ts";
import type { Participant } from "../rewind/participant.ts";
import { applyChanges, putBackFiles } from "./apply.ts";
import type { RefineContext } from "./context.ts";
import { standingInstructions } from "./instructions.ts";
import { refinementRows } from "./refinement-rows.ts";
import { refineGroup, refineTool } from "./tool.ts";

export type Refining = Awaited<ReturnType<typeof openRefining>>;

/** Standing instructions, and what a cone proposes to change in them, its notes and its skills. Open it before the engine resumes. */
export async function openRefining(core: Core, parts: Pick<RefineContext, "home" | "memories" | "skills">) {
  let revision = 0;
  let lastApplied: Promise<unknown> = Promise.resolve();
  const rows = refinementRows(core.store);
  const instructions = standingInstructions(core, changed);
  const context: RefineContext = { ...parts, core, rows, instructions };
  const [tools, groups] = [[refineTool(context)], [refineGroup(context)]];

  function changed() {
    revision++;
    core.events.toHost({ type: "refinements" });
  }

  function inTurn<Result>(apply: () => Promise<Result>): Promise<Result> {
    const applied = lastApplied.then(apply);
    // A request may have been told of a skill that was then put back.
    lastApplied = applied.catch(() => revision++);
    return applied;
  }

  function get(id: number): Refinement {
    const refinement = rows.accepted(id);
    if (refinement) return refinement;
    throw new ParlorError("not-found", `There is no refinement ${id}. \`parlor refinements\` lists them.`);
  }

  const feature: Feature = {
    tools: ({ cone }) => (cone === null ? tools : []),
    groups: ({ cone }) => (cone === null ? groups : []),
    revision: () => revision,
    sections({ id, cone }) {
      const text = cone === null && instructions.of(id);
      return text
        ? { instructions: `Your standing instructions, from the user:\n${core.secrets.mask(text.trim())}` }
        : {};
    },

    takeAnswer({ id, question }, answer, settle) {
      if (question.kind !== "refinement") return undefined;
      return inTurn(async () => {
        const row = rows.get(question.refinement);
        // If it was settled while this waited its turn, `settle` says so.
        if (!answer.allowed || !row || core.waits.get(id)?.answer) return settle(answer);
        return applyChanges(context, { ...row, remedy: "Decline it, and ask for another." }, (made) => {
          rows.accept(row.id, made, core.clock.now());
          changed();
          return settle(answer);
        });
      });
    },

    onSettled({ agent, question }, { allowed, text = "" }) {
      if (question.kind !== "refinement" || allowed) return;
      rows.delete(question.refinement);
      if (!text.trim()) return;
      const message = `I declined your refinement “${question.summary}”: ${text.trim()}`;
      submit(core, agent, { body: { kind: "user", text: message }, delivery: "follow-up" });
    },

    /** A proposal goes with the turn that made it. */
    onForked(cone) {
      for (const { id, agent, question } of core.waits.open()) {
        const call = agent === cone && question.kind === "refinement" && rows.get(question.refinement)?.call;
        if (call && core.entries.newestThrough(getAgent(core, cone).head, replyOf(call)) !== replyOf(call))
          settleWait(core, id, { allowed: false, by: "expiry" });
      }
    },
  };

  /** What the user has accepted is theirs, so a rewind only says that it stays. */
  const inRewinds: Participant<null> = {
    name: "refinements",
    plan: ({ agent, calls }) =>
      rows
        .inForce(agent.id)
        .filter(({ call }) => calls.has(call))
        .map(({ summary }) => `Keeps the refinement “${summary}”, which can be rolled back by itself.`),
    apply: () => ({ said: [], taken: null }),
    undo: () => [],
  };

  await putBackFiles(context).catch((error) => core.log("A refinement's files could not be put back.", error));
  core.features.add(feature);

  return {
    instructions,
    inRewinds,
    get,
    list: rows.list,

    rollBack: (id: number) =>
      inTurn(async () => {
        const { cone, rolledBackAt } = get(id);
        if (rolledBackAt !== null) throw new ParlorError("refused", `Refinement ${id} was already rolled back.`);
        const changes = (rows.get(id)?.changes ?? []).map((one) => ({ ...one, before: one.after, after: one.before }));
        const remedy = "Roll back any later refinement of it first, or change it by hand.";
        return applyChanges(context, { cone, changes: changes.reverse(), remedy }, () => {
          rows.markRolledBack(id, core.clock.now());
          changed();
          return get(id);
        });
      }),

    close: async () => void (await lastApplied),
  };
}
