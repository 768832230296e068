import type { Sealed } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import {
  MAX_REFERENCES,
  MAX_SNAPSHOT_CHARS,
  namedBy,
  type Reference,
  readToken,
  type Snapshot,
  tokensIn,
} from "../contract/references.ts";
import { BYTES_PER_TOKEN, fairShare } from "../engine/size.ts";
import { roomForResults, windowOf } from "../engine/window.ts";
import { attempt } from "../system-errors.ts";
import { explain } from "../tools/file-access.ts";
import { headOf } from "../tools/text-size.ts";
import { fileSubject } from "./files.ts";
import { type Source, withPointerOnly, withSnapshot } from "./reading.ts";
import { saidSubject } from "./said.ts";
import { reportSubject, scoopSubject } from "./scoops.ts";
import { NO_POINTER, type Subject } from "./subject.ts";
import type { View } from "./view.ts";

/** A pasted log or program may hold thousands of words that begin with @. This many are looked up on disk. */
const MAX_UNCHOSEN_TOKENS = 100;

/**
 * The references of a message. What was chosen and still has its token gets a snapshot.
 * Any other token gets only its pointer, or stays plain text if it names nothing that the agent may see.
 */
export async function capture(view: View, text: string, chosen: Reference[]): Promise<Sealed[]> {
  const choices = new Map(chosen.map((reference) => [reference.token, reference]));
  const tokens = new Set(tokensIn(text).map(({ token }) => token));
  const meant = [...tokens].flatMap((token) => choices.get(token) ?? []);
  if (meant.length > MAX_REFERENCES) {
    throw new ParlorError(
      "refused",
      `A message holds at most ${MAX_REFERENCES} references. Point at a folder instead.`,
    );
  }
  const taken = await Promise.all(meant.map((reference) => take(view, reference)));
  const bytes = bytesForEach(view, taken);
  const sealed = taken.map(({ reference, source, snapshot }) =>
    withSnapshot(reference, masked(view, source), within(bytes, snapshot), view.core.clock.now()),
  );
  const pasted = tokens
    .values()
    .filter((token) => !choices.has(token))
    .take(MAX_UNCHOSEN_TOKENS)
    .flatMap((token) => attempt(() => pointerOnly(view, token)) ?? [])
    .take(MAX_REFERENCES - meant.length);
  return [...sealed, ...pasted];
}

function subjectOf(view: View, target: string): Subject | undefined {
  const named = namedBy(target);
  if (!named) return fileSubject(view, target);
  if (named.what === "scoop") return scoopSubject(view, named.id);
  if (named.what === "report") return reportSubject(view, named.id);
  return saidSubject(view, named.what, named.id);
}

function masked({ core: { secrets } }: View, { name, pointer }: Source): Source {
  return { name: secrets.mask(name), pointer: secrets.mask(pointer) };
}

function pointerOnly(view: View, token: string): Sealed[] {
  const { target, isSelection } = readToken(token);
  // `@/` begins an import in many programs, and means the root of the disk in none.
  if (!/[\p{L}\p{N}]/u.test(target)) return [];
  const source = isSelection ? sourceOf(view, target) : subjectOf(view, target);
  return source ? [withPointerOnly(token, masked(view, source), view.core.clock.now())] : [];
}

async function take(view: View, reference: Reference) {
  const { token, selected } = reference;
  const { target, isSelection } = readToken(token);
  if (isSelection && selected) {
    const snapshot = shortened(view.core.secrets.mask(selected.text), selected.cut);
    return { reference: { ...reference, selected: snapshot }, source: sourceOf(view, target), snapshot };
  }
  const source = subjectOf(view, target);
  if (!source) throw new ParlorError("not-found", `${token} is no longer there. Take it out, and send again.`);
  const { text, cut } = await source.read().catch((error) => Promise.reject(explain(error, source.name)));
  return { reference: { kind: reference.kind, token }, source, snapshot: shortened(text, cut) };
}

/** The user may quote what the agent cannot read for itself: the terminal, a dropped turn, a file that is gone. */
function sourceOf(view: View, target: string): Source {
  if (target === "terminal") return { name: "Selection in the terminal", pointer: NO_POINTER };
  const subject = attempt(() => subjectOf(view, target));
  const where = namedBy(target) || target === "message" ? "a message" : `a diff of ${subject?.name ?? target}`;
  return { name: `Selection in ${where}`, pointer: subject?.pointer ?? NO_POINTER };
}

/** The text is masked already, so that no cut leaves the start of a key. */
export function shortened(masked: string, wasCut = false): Snapshot {
  const isWhole = masked.length <= MAX_SNAPSHOT_CHARS;
  const text = (isWhole ? masked : masked.slice(0, MAX_SNAPSHOT_CHARS).replace(/\p{Cs}$/u, "")).toWellFormed();
  return isWhole && !wasCut ? { text } : { text, cut: true };
}

/** Snapshots share the room that one round's results have, so that pointing cannot overflow a small window. */
function bytesForEach({ core, agent }: View, taken: { snapshot: Snapshot }[]): number {
  const tokens = (agent.model && roomForResults(windowOf(core, agent.model))) || Number.POSITIVE_INFINITY;
  const sizes = taken.map(({ snapshot }) => Buffer.byteLength(snapshot.text));
  return fairShare(sizes, tokens * BYTES_PER_TOKEN);
}

function within(bytes: number, snapshot: Snapshot): Snapshot {
  if (Buffer.byteLength(snapshot.text) <= bytes) return snapshot;
  return { text: headOf(snapshot.text, { bytes, lines: Number.POSITIVE_INFINITY }), cut: true };
}
