import type * as z from "zod";

interface Field {
  line: number;
  source: string;
}

/** Several times the longest published field. The YAML parser is slow, and quadratic in the keys of a map. */
const MAX_YAML_CHARS = 16_000;

const fault = (line: number, cause: string) => new Error(`line ${line}: ${cause}`);
const spelling = (key: string) => key.toLowerCase().replace(/[-_]/g, "");

/** These keys, in any case and with or without dashes. `synonyms` are other products' words for them. */
export function keysBySpelling(keys: string[], synonyms: Record<string, string> = {}): Map<string, string> {
  return new Map([...keys.map((key) => [spelling(key), key] as const), ...Object.entries(synonyms)]);
}

/** Parts the file of a role or a skill into its body and the fields in `keys`. Throws the line and the cause. */
export async function readFrontmatter(text: string, what: "role" | "skill", keys: Map<string, string>) {
  const lines = text.split(/\r\n?|\n/);
  const opening = lines.findIndex((line) => line.trim());
  if (lines[opening]?.trim() !== "---")
    throw fault(1, `a ${what} is UTF-8 text that starts with its frontmatter, between two lines of ---`);
  const closing = lines.findIndex((line, index) => index > opening && /^(---|\.\.\.)\s*$/.test(line));
  if (closing < 0) throw fault(opening + 1, "the frontmatter is never closed by a line of ---");

  const fields = splitFields(lines.slice(opening + 1, closing), opening + 2, keys);
  const values: Record<string, unknown> = {};
  for (const [key, field] of fields) {
    const value = await readValue(key, field);
    // An empty list of tools means none. Any other empty field is as good as absent.
    if (value !== "" || key === "tools") values[key] = value;
  }
  return {
    values,
    body: lines.slice(closing + 1).join("\n"),
    /** Throws the line of the first field that does not fit. */
    check<Checked>(schema: z.ZodType<Checked>, input: unknown): Checked {
      const { success, data, error } = schema.safeParse(input);
      if (success) return data;
      const key = String(error.issues[0]?.path[0]);
      throw fault(fields.get(key)?.line ?? opening + 1, `${key}: ${error.issues[0]?.message}`);
    },
  };
}

/** Real frontmatter is often not YAML as a whole, so each field is read alone, and only those that we use. */
function splitFields(lines: string[], firstLine: number, keys: Map<string, string>): Map<string, Field> {
  const fields = new Map<string, Field>();
  // Claude Code writes example dialogues into a description without indenting them.
  const hasDialogue = lines.some((line) => line.includes("<example>"));
  let field: Field | undefined;
  for (const [index, text] of lines.entries()) {
    const line = firstLine + index;
    const [, written, source = ""] = /^["']?([a-z][\w-]*)["']?\s*:(.*)$/i.exec(text) ?? [];
    if (written) {
      field = { line, source };
      const key = keys.get(spelling(written));
      if (key && fields.has(key)) throw fault(line, `${key} is given twice`);
      if (key) fields.set(key, field);
    } else if (field && (hasDialogue || /^([\s\]}]|- |$)/.test(text)) && !text.startsWith("#"))
      field.source += `\n${text}`;
    else if (!/^\s*(#|$)/.test(text)) throw fault(line, "write each field as key: value, at the start of a line");
  }
  return fields;
}

async function readValue(key: string, { line, source }: Field): Promise<unknown> {
  const plain = source.trim().replace(/\s+/g, " ");
  // In prose, a colon, a #, a bracket and a leading quotation are just text.
  const isProse = key === "description" || key === "argumentHint";
  if (isProse && !/^([|>]|(["']).*\2$)/.test(plain)) return plain;
  const uncommented = source.replace(/(^|\s)#.*/g, "").trim();
  if (!/^["'[{|>-]/.test(uncommented)) return uncommented;

  if (source.length > MAX_YAML_CHARS) {
    if (isProse) return plain;
    throw fault(line, `${key} holds at most ${MAX_YAML_CHARS} characters`);
  }
  const { parseDocument } = await import("yaml");
  const document = parseDocument(`value: ${source}`, { schema: "failsafe", prettyErrors: false });
  const [error] = document.errors;
  if (!error) return document.toJS().value;
  if (isProse) return plain;
  throw fault(line, `${key} is not valid YAML: ${error.message}`);
}
