import { ParlorError } from "../contract/errors.ts";
import { codeUnits, withLineFeeds } from "./encoding.ts";
import { countLines } from "./text-size.ts";

/** Enough places to choose from; a text that is everywhere does not fill the result. */
const MAX_PLACES_NAMED = 5;

export interface Edit {
  oldText: string;
  newText: string;
}

/** Applies all edits or throws. LF and CRLF match each other, and no byte outside the matches changes. */
export function applyEdits(content: Buffer, edits: readonly Edit[]): Buffer {
  const { units, fromText, toBytes, byteAt } = codeUnits(content);
  const plain = withLineFeeds(units);
  const problems: string[] = [];
  const matches = edits.flatMap(({ oldText, newText }, index) => {
    const sought = fromText(withLineFeeds(oldText));
    const [start, ...others] = placesOf(sought, plain);
    if (start === undefined) problems.push(`edits[${index}].oldText was not found. ${hint(oldText, sought, plain)}`);
    else if (others.length > 0) problems.push(`edits[${index}].oldText ${ambiguity([start, ...others], plain)}`);
    else return [{ index, start, end: start + sought.length, replacement: fromText(withLineFeeds(newText)) }];
    return [];
  });
  matches.sort((a, b) => a.start - b.start);
  for (const [at, match] of matches.entries()) {
    const next = matches[at + 1];
    if (next && next.start < match.end) {
      problems.push(`edits[${match.index}] and edits[${next.index}] overlap. Merge them into one edit.`);
    }
  }
  if (problems.length > 0) throw new ParlorError("invalid", `Nothing was changed.\n${problems.join("\n")}`);

  const inUnits = offsetsIn(units);
  const parts: Buffer[] = [];
  let copied = 0;
  for (const match of matches) {
    const start = inUnits(match.start);
    const end = inUnits(match.end);
    const replacement = withEndings(match.replacement, units.slice(start, end), endingAt(units, start));
    parts.push(content.subarray(copied, byteAt(start)), toBytes(replacement));
    copied = byteAt(end);
  }
  return Buffer.concat([...parts, content.subarray(copied)]);
}

function placesOf(sought: string, text: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(sought); at >= 0 && places.length < MAX_PLACES_NAMED; at = text.indexOf(sought, at + 1)) {
    places.push(at);
  }
  return places;
}

const lineAt = (text: string, offset: number) => countLines(text.slice(0, offset + 1));

function ambiguity(places: number[], text: string): string {
  const lines = [...new Set(places.map((place) => lineAt(text, place)))].join(", ");
  const count = places.length === MAX_PLACES_NAMED ? `${places.length} or more` : places.length;
  return `matches ${count} places (line ${lines}). Include neighbouring text to make it unique.`;
}

function hint(oldText: string, sought: string, text: string): string {
  if (oldText.includes("\uFFFD"))
    return "\uFFFD stands for bytes that are not UTF-8: match the text beside it instead.";
  const firstLine = sought.trim().split("\n", 1)[0]?.trim();
  const [place, ...others] = firstLine ? placesOf(firstLine, text) : [];
  const near = place === undefined || others.length > 0 ? "" : ` Its first line is at line ${lineAt(text, place)}.`;
  return `Copy it exactly from the file, whitespace included.${near}`;
}

/** Maps rising offsets in the text without carriage returns to offsets in `units`, never between a CR and its LF. */
function offsetsIn(units: string): (offset: number) => number {
  let dropped = 0;
  let next = units.indexOf("\r\n");
  return (offset) => {
    for (; next >= 0 && next < offset + dropped; next = units.indexOf("\r\n", next + 2)) dropped++;
    return offset + dropped;
  };
}

/** The ending of the line at `offset`; on a last line without one, that of the line above. */
function endingAt(units: string, offset: number): string {
  const below = units.indexOf("\n", offset);
  return units[(below < 0 ? units.lastIndexOf("\n") : below) - 1] === "\r" ? "\r\n" : "\n";
}

/** A line that the edit keeps also keeps its own ending. Any other gets that of the line whose place it takes. */
function withEndings(replacement: string, replaced: string, usual: string): string {
  const old = replaced
    .split("\n")
    .slice(0, -1)
    .map((line) => (line.endsWith("\r") ? { text: line.slice(0, -1), ending: "\r\n" } : { text: line, ending: "\n" }));
  const byText = Map.groupBy(old.toReversed(), ({ text }) => text);
  const lines = replacement.split("\n");
  const unended = lines.pop();
  return lines.map((line, at) => line + ((byText.get(line)?.pop() ?? old[at])?.ending ?? usual)).join("") + unended;
}
