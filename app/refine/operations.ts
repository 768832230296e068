import { readdir } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { MAX_NOTE_CHARS, type MemorySource } from "../contract/memory.ts";
import type { RefinedPart } from "../contract/refine.ts";
import { tidied } from "../memory/memories.ts";
import type { AgentRow } from "../store/agents.ts";
import { applyEdits } from "../tools/apply-edits.ts";
import { describeChange } from "../tools/describe-change.ts";
import { labelOf, type RefineContext } from "./context.ts";
import { findEvidence } from "./evidence.ts";
import { asInstructions } from "./instructions.ts";
import type { Change } from "./refinement-rows.ts";
import { readSkill } from "./skill-files.ts";
import { reviseSkill } from "./skill-text.ts";
import type { Operation } from "./tool.ts";

interface Draft extends Pick<RefinedPart, "reasons"> {
  change: Change;
}

/** Works out what the operations would do, in order, and changes nothing. Throws every fault at once. */
export async function planOperations(
  context: RefineContext,
  cone: AgentRow,
  operations: Operation[],
  source: MemorySource,
): Promise<{ changes: Change[]; parts: RefinedPart[] }> {
  const { core, home, memories, skills, instructions } = context;
  const drafts = new Map<string, Draft>();
  const faults: string[] = [];

  async function startOf({ target, action }: Operation, name: string): Promise<Change> {
    const asItIs = (text: string | null) => ({ target, name, before: text, after: text });
    if (target === "instructions") return asItIs(instructions.of(cone.id));
    if (target === "skill") return asItIs(await skillText(name));
    if (action === "add") return { ...asItIs(null), note: { tags: [], source } };
    const note = memories.get(Number(name));
    if (note?.cone === cone.id) return asItIs(note.text);
    throw new Error(
      note?.cone === null
        ? "That note is for all cones, so only the user can change it."
        : "Give the number of one of your notes as name. load_tools lists them.",
    );
  }

  async function skillText(name: string): Promise<string | null> {
    const { path, text } = await readSkill(home, name);
    const known = (await skills.list(cone)).skills.find((skill) => skill.name === name);
    if (known && known.path !== path) throw new Error(`The skill at ${known.path} is not yours to change.`);
    // Skills that are sorted into a folder of this name would no longer be found.
    if (text === null && (await readdir(dirname(path)).catch(() => [])).length > 0)
      throw new Error(`${dirname(path)} holds something else. Choose another name.`);
    return text;
  }

  async function resultOf(operation: Operation, { name, after: now }: Change): Promise<string | null> {
    const { target, action, description } = operation;
    if (target === "instructions") return asInstructions(revised(now ?? "", operation));
    if (target === "note") return noteAfter(operation, now);
    if (now === null && action !== "add") throw new Error(`You have no skill named ${name}. Use add to make one.`);
    const isOnlyDescribed = description && !operation.oldText && !operation.text && now !== null;
    const revise = (body: string) => (isOnlyDescribed ? body : revised(body, operation));
    return reviseSkill((await readSkill(home, name)).path, name, now, { description, revise });
  }

  function noteAfter(operation: Operation, now: string | null): string | null {
    const { action, oldText, text = "" } = operation;
    if (action === "remove" && !oldText) return null;
    const written = action !== "add" && oldText ? revised(now ?? "", operation) : text;
    const note = tidied({ text: written, tags: [], cone: cone.id });
    if (note.text.length > MAX_NOTE_CHARS) throw new Error(`A note holds at most ${MAX_NOTE_CHARS} characters.`);
    const isDrafted = drafts.values().some(({ change }) => change.target === "note" && change.after === note.text);
    if (isDrafted || memories.twinOf(note)) throw new Error("A note already says that.");
    if (action === "add") memories.checkRoom();
    return note.text;
  }

  for (const [index, operation] of operations.entries()) {
    const { target, action, why } = operation;
    const isNewNote = target === "note" && action === "add";
    const name = target === "instructions" || isNewNote ? "" : nameOf(operation);
    const key = isNewNote ? String(index) : `${target} ${name}`;
    const fail = (error: unknown) => void faults.push(`operations[${index}]: ${messageOf(error)}`);
    const evidence = await Promise.try(findEvidence, core, cone.head, operation.evidence).catch(fail);
    try {
      const words = `${operation.text} ${operation.description}`;
      // The card masks it, so the user would accept what they cannot see.
      if (core.secrets.mask(words) !== words) throw new Error("It holds a key. Say where the key is kept instead.");
      const start = drafts.get(key)?.change ?? (await startOf(operation, name));
      const after = await resultOf(operation, start);
      if (after === start.after) throw new Error("It changes nothing.");
      const reasons = drafts.get(key)?.reasons ?? [];
      const isRepeat = reasons.some((one) => one.why === why && one.evidence.entry === evidence?.entry);
      if (evidence && !isRepeat) reasons.push({ why, evidence });
      drafts.set(key, { change: { ...start, after }, reasons });
    } catch (error) {
      fail(error);
    }
  }

  const changed = [...drafts.values()].filter(({ change }) => change.before !== change.after);
  if (changed.length === 0 && faults.length === 0) faults.push("Together, the operations change nothing.");
  if (faults.length > 0)
    throw new ParlorError("invalid", `Nothing was proposed. Correct these and send all again:\n${faults.join("\n")}`);
  const parts = await Promise.all(changed.map((draft) => describePart(context, draft)));
  return { changes: changed.map(({ change }) => change), parts };
}

function nameOf({ target, name = "" }: Operation): string {
  return target === "note" ? String(Number(/\d+/.exec(name))) : name.trim();
}

/** `add` appends a line; the others replace the one place that has `oldText`. */
function revised(now: string, { action, oldText, text = "" }: Operation): string {
  if (action !== "remove" && !text.trim()) throw new Error(`To ${action}, give text.`);
  if (action === "add") {
    const ending = now.includes("\r\n") ? "\r\n" : "\n";
    const lines = `${text.trim()}\n`.replace(/\r?\n/g, ending);
    return now === "" || now.endsWith("\n") ? now + lines : now + ending + lines;
  }
  if (!oldText) throw new Error(`To ${action}, give oldText: the exact words, from the body, that are to go.`);
  const isWholeLine = action === "remove" && `\n${now}`.replaceAll("\r", "").includes(`\n${oldText}\n`);
  const edit = { oldText: isWholeLine ? `${oldText}\n` : oldText, newText: action === "remove" ? "" : text };
  try {
    return applyEdits(Buffer.from(now), [edit]).toString();
  } catch (error) {
    throw new Error(messageOf(error).replace(/^.*?edits\[0\]\./s, ""));
  }
}

async function describePart({ core }: RefineContext, { change, reasons }: Draft): Promise<RefinedPart> {
  const { target, before, after } = change;
  const bytes = (text: string | null) => Buffer.from(target === "note" && text ? `${text}\n` : (text ?? ""));
  const { patch, cut } = await describeChange("", bytes(before), bytes(after));
  const label = labelOf(change);
  // The user says yes only to what they can read in full.
  if (cut || !patch) throw new ParlorError("invalid", `Nothing was proposed. ${label}: that change cannot be shown.`);
  return { target, label, patch: core.secrets.mask(patch), reasons };
}
