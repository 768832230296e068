import type { Lick, LickAction, LickBody } from "../contract/licks.ts";
import type { Content, PathChange } from "./event.ts";
import { type LickRow, lickId } from "./lick-rows.ts";

/** Enough to act on; an agent that needs the rest can look at the folder. */
export const MAX_PATHS_SHOWN = 50;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const entity = (character: string) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`;
const asText = (text: string) => text.replace(/[&<>]/g, entity);
const asAttribute = (text: string) => text.replace(/[&<>"'\p{Cc}\u2028\u2029]/gu, entity);

export const oneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();

export const shownLine = ({ line, shown = line }: Content) => oneLine(shown);

/** The entry that a lick becomes. Nothing that it holds can end its tag or begin another. */
export function lickBody({ id, channel, source, at, content }: LickRow, actions: LickAction[]): LickBody {
  const { title, severity, count = 1 } = content;
  const lick: Lick = {
    id: lickId(id),
    channel,
    source,
    title,
    count,
    at,
    severity,
    actions: actions.length > 0 ? actions : undefined,
    line: shownLine(content),
    body: [...pathLines(content), content.body].filter(Boolean).join("\n"),
  };
  return { kind: "lick", text: asTag({ ...lick, line: oneLine(content.line) }), lick };
}

function asTag({ line, body, ...lick }: Lick): string {
  const attributes = Object.entries({ ...lick, at: new Date(lick.at).toISOString(), actions: lick.actions?.join(" ") })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}="${asAttribute(String(value))}"`);
  return `<lick ${attributes.join(" ")}>\n${asText(body ? `${line}\n${body}` : line)}\n</lick>`;
}

function pathLines({ paths = [], morePaths = 0 }: Content): string[] {
  const shown = paths.slice(0, MAX_PATHS_SHOWN).map(pathLine);
  const more = paths.length - shown.length + morePaths;
  return more > 0 ? [...shown, `… and ${more} more`] : shown;
}

/** A name with a line break in it is quoted, so that it cannot pass for two. */
function pathLine([path, change]: PathChange): string {
  return `${change} ${oneLine(path) === path ? path : JSON.stringify(path)}`;
}
