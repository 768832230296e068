import { ParlorError } from "../contract/errors.ts";
import type { Screen, Section } from "../contract/screen.ts";

/** About 2,000 tokens: any page's outline, at a price that a model can pay after each step. */
export const MAX_SCREEN_CHARS = 8000;
/** A longer section is read in parts, so that the first fits beside the list of what is left out. */
const MAX_PART_CHARS = 6000;
/** Room for that list. */
const MAX_OMITTED_CHARS = 1500;
/** More than any sentence of the window's own. */
const MAX_LINE_CHARS = 1000;
/** Past this, what has left the screen is only counted. */
const MAX_GONE_LINES = 10;

const ADDRESS = /\b([a-z][a-z\d+]{1,15}:\/\/)(?:[^\s/"]*@)?([^\s/?#"]+)([/?#][^\s"\\]+)?/gi;

/** Any service's webhook has its key in its address, so only the host of an address is read. */
export function withoutAddresses(text: string): string {
  return text.replace(ADDRESS, (_, scheme, host, rest) => `${scheme}${host}${rest ? "/…" : ""}`);
}

/** Every text in it goes through `hide`, before anything is cut. */
export function hidingSecrets(screen: Screen, hide: (text: string) => string): Screen {
  return JSON.parse(JSON.stringify(screen), (_, value) => (typeof value === "string" ? hide(value) : value));
}

function cut(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars - 1).toWellFormed()}…` : text;
}

const actionLine = ({ name, description, input }: Screen["actions"][number]) =>
  `${name}: ${description}${input ? `. Input: ${JSON.stringify(input)}` : ""}`;

const headingOf = ({ level, title, anchor }: Section) => `${"#".repeat(level)} ${cut(title, 100)} {#${anchor}}`;

function inParts(section: Section): Section[] {
  let part: Section = { ...section, lines: [] };
  const parts = [part];
  let chars = 0;
  for (const line of section.lines.map((whole) => cut(whole, MAX_LINE_CHARS))) {
    if (chars + line.length > MAX_PART_CHARS) {
      const { anchor, title, level } = section;
      const number = parts.length + 1;
      part = { anchor: `${anchor}.${number}`, title: `${title}, part ${number}`, level: level + 1, lines: [] };
      parts.push(part);
      chars = 0;
    }
    part.lines.push(line);
    chars += line.length + 1;
  }
  return parts;
}

function sectionsOf({ sections, actions }: Screen): Section[] {
  const offered = { anchor: "act", title: "Actions for `act`", level: 1, lines: actions.map(actionLine) };
  return [...sections, offered].flatMap(inParts);
}

function within(sections: Section[], wanted: string): Section[] {
  const name = wanted.trim().replace(/^#/, "").toLowerCase();
  const start = sections.findIndex(({ anchor, title }) => anchor === name || title.toLowerCase() === name);
  const first = sections[start];
  if (!first) {
    const anchors = cut(sections.map(({ anchor }) => anchor).join(", "), MAX_OMITTED_CHARS);
    throw new ParlorError("not-found", `There is no section "${wanted}". The sections are: ${anchors}.`);
  }
  const end = sections.findIndex(({ level }, index) => index > start && level <= first.level);
  return sections.slice(start, end < 0 ? undefined : end);
}

/** The whole screen or one section, within `MAX_SCREEN_CHARS`. What does not fit is named. */
export function describeScreen(screen: Screen, section?: string): string {
  const top = section ? "" : cut([`Page: ${screen.page}`, ...screen.guidance].join("\n"), MAX_LINE_CHARS);
  const sections = section ? within(sectionsOf(screen), section) : sectionsOf(screen);
  const textOf = (one: Section) => [headingOf(one), ...one.lines].join("\n");
  const joined = (texts: string[]) => texts.filter(Boolean).join("\n");
  const whole = joined([top, ...sections.map(textOf)]);
  if (whole.length <= MAX_SCREEN_CHARS) return whole;

  let shown = top;
  const omitted: string[] = [];
  for (const one of sections) {
    const longer = joined([shown, textOf(one)]);
    if (longer.length < MAX_SCREEN_CHARS - MAX_OMITTED_CHARS) shown = longer;
    else omitted.push(`${one.title} {#${one.anchor}}`);
  }
  return joined([shown, cut(`Left out; read each by its section: ${omitted.join(", ")}`, MAX_OMITTED_CHARS)]);
}

export function describeValues({ values }: Screen, names?: string[]): string {
  const unknown = names?.find((name) => !values.some((value) => value.name === name));
  if (unknown !== undefined) {
    const known = values.map(({ name }) => name).join(", ");
    throw new ParlorError("not-found", `No value on screen is named "${unknown}". The values are: ${known}.`);
  }
  return values
    .filter(({ name }) => names?.includes(name) ?? true)
    .map(({ name, description, value }) => `${name} (${description}): ${JSON.stringify(value)}`)
    .join("\n");
}

/** Another page is given whole. On the same one, each value is given once, as it ended up. */
export function describeChange(before: Screen, after: Screen): string {
  if (before.page !== after.page) return describeScreen(after);
  const linesOf = (screen: Screen) =>
    new Set([
      ...screen.sections.flatMap((section) => [headingOf(section), ...section.lines]),
      ...screen.actions.map((action) => `Action ${actionLine(action)}`),
    ]);
  const valuesOf = ({ values }: Screen) =>
    new Set(values.map(({ name, value }) => `${name} = ${JSON.stringify(value)}`));
  const [was, is] = [linesOf(before), linesOf(after)];
  const gone = [...was.difference(is)];
  const changes = [
    ...valuesOf(after).difference(valuesOf(before)),
    ...[...is.difference(was)].map((line) => `+ ${line}`),
    ...(gone.length > MAX_GONE_LINES ? [`- ${gone.length} lines and actions`] : gone.map((line) => `- ${line}`)),
  ];
  const text = changes.map((line) => cut(line, MAX_LINE_CHARS)).join("\n") || "Nothing on screen changed.";
  return text.length > MAX_SCREEN_CHARS ? describeScreen(after) : text;
}
