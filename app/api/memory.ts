import { findAgent } from "../cones/cones.ts";
import { asGoal, changeAgenda } from "../memory/agenda.ts";
import { tidied } from "../memory/memories.ts";
import { searchEverywhere } from "../search/search.ts";
import { coneOf } from "../store/agents.ts";
import type { HandlersOf, Services } from "./handlers.ts";
import { untilReplaced } from "./replaced.ts";

export function memoryHandlers({ core, memory }: Services): HandlersOf<"agenda" | "memories" | "search"> {
  const { transaction } = core.store;
  const { memories, index } = memory;

  return {
    "agenda.setGoal"({ to, goal: typed }) {
      const goal = asGoal(typed);
      const { id, run } = findAgent(core, to);
      const notice = goal ? "You set the goal." : "You cleared the goal.";
      // Before the first turn there is no conversation to remark on.
      transaction(() => changeAgenda(core, id, { goal }, run === null ? undefined : notice));
    },
    "agenda.clearTodos"({ to }) {
      transaction(() => changeAgenda(core, findAgent(core, to).id, { todos: [] }, "You cleared the to-do list."));
    },

    "memories.list": memories.all,
    "memories.save"({ id, cone, ...typed }) {
      const owner = cone === null ? undefined : findAgent(core, cone);
      const note = tidied({ ...typed, cone: owner ? coneOf(owner) : null });
      return transaction(() => (id ? memories.edit(id, note) : memories.add(note, { at: core.clock.now() })));
    },
    "memories.delete": ({ id }) => transaction(() => memories.delete(id)),

    "search.find": (search, caller) =>
      searchEverywhere(core, index, { ...search, signal: untilReplaced(caller, "search") }),
  };
}
