import { ParlorError } from "../contract/errors.ts";
import { takeBack } from "../rewind/merge.ts";
import { labelOf, type RefineContext } from "./context.ts";
import type { Change } from "./refinement-rows.ts";
import { readSkill, swapSkill, tidySkill } from "./skill-files.ts";

/**
 * Makes all of these changes or none, across rows and files. The files go first, after a commit that names them; the
 * rows and `finish` then share the commit that makes it so. Until that one, `putBackFiles` undoes it, now or at the
 * next start. Run one at a time. `remedy` ends the sentence about a conflict.
 */
export async function applyChanges<Result>(
  context: RefineContext,
  { cone, changes, remedy }: { cone: string; changes: Change[]; remedy: string },
  finish: (made: Change[]) => Result,
): Promise<Result> {
  const { core, home } = context;
  const { sql, transaction } = core.store;
  function conflict(...over: Change[]) {
    const things = over.map((change) => labelOf({ ...change, before: "", after: "" })).join("; ");
    return new ParlorError("refused", `Nothing was changed, because this was edited since: ${things}. ${remedy}`);
  }

  await putBackFiles(context);
  const rebased = await Promise.all(changes.map((change) => rebase(context, cone, change)));
  if (rebased.includes(undefined)) throw conflict(...changes.filter((_, index) => !rebased[index]));
  const moves = rebased.flatMap((move) => (move && move.before !== move.after ? move : []));
  const files = moves.filter(({ target }) => target === "skill");
  try {
    if (files.length > 0)
      transaction(() => {
        for (const file of files) sql("INSERT INTO refinement_writes VALUES (@name, @before, @after)").run(file);
      });
    for (const file of files) if (!(await swapSkill(home, file.name, file.before, file.after))) throw conflict(file);
    return transaction(() => {
      const made = moves.map((move) => {
        if (move.target === "skill") return move;
        if (storedText(context, cone, move) !== move.before) throw conflict(move);
        return store(context, cone, move);
      });
      sql("DELETE FROM refinement_writes").run();
      return finish(made);
    });
  } catch (error) {
    await putBackFiles(context).catch((cause) => core.log("A refinement's files could not be put back.", cause));
    throw error;
  }
}

/** Undoes the writes of a refinement that never committed. A file that somebody has changed since is theirs. */
export async function putBackFiles({ core: { store }, home }: RefineContext): Promise<void> {
  const written = store
    .sql<Pick<Change, "before" | "after"> & { skill: string }>("SELECT * FROM refinement_writes")
    .all();
  for (const { skill, before, after } of written) {
    await swapSkill(home, skill, after, before)
      .then(() => tidySkill(home, skill))
      .catch((error) => {
        if (!(error instanceof ParlorError && error.code === "refused")) throw error;
      });
  }
  if (written.length > 0) store.transaction(() => store.sql("DELETE FROM refinement_writes").run());
}

/** The change as it applies to the thing today, with edits to other lines kept. Nothing, for a conflict. */
async function rebase(context: RefineContext, cone: string, change: Change): Promise<Change | undefined> {
  const { target, name, before, after } = change;
  const now = target === "skill" ? (await readSkill(context.home, name)).text : storedText(context, cone, change);
  if (now === undefined) return undefined;
  if (now === before || now === after) return { ...change, before: now };
  if (now === null || before === null || after === null) return undefined;
  const merged = await takeBack(Buffer.from(after), Buffer.from(before), Buffer.from(now));
  return merged && { ...change, before: now, after: merged.toString() };
}

/** Nothing, for a note that is no longer this cone's. A new note that has been kept meanwhile is already there. */
function storedText({ memories, instructions }: RefineContext, cone: string, { target, name, after }: Change) {
  if (target === "instructions") return instructions.of(cone);
  const note = memories.get(Number(name));
  if (note) return note.cone === cone ? note.text : undefined;
  return after !== null && memories.twinOf({ text: after, tags: [], cone }) ? after : null;
}

function store({ memories, instructions }: RefineContext, cone: string, change: Change): Change {
  const { target, name, after: text, note } = change;
  if (target === "instructions") {
    instructions.set(cone, text ?? "");
    return { ...change, after: instructions.of(cone) };
  }
  const old = memories.get(Number(name));
  if (old) {
    if (text === null) memories.delete(old.id);
    else memories.edit(old.id, { ...old, text });
    return { ...change, note: { tags: old.tags, source: old.source } };
  }
  if (text === null || !note) return change;
  // A note comes back under its old id, so that earlier refinements of it can still be rolled back.
  const { id } = memories.add({ text, tags: note.tags, cone }, note.source, Number(name) || null);
  return { ...change, name: String(id) };
}
