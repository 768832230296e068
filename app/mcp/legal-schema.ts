type Schema = Record<string, unknown>;

/** A schema that is longer would cost thousands of tokens in each request. Its tool keeps only its arguments' names. */
const MAX_SCHEMA_CHARS = 32_000;
/** Ends a root that refers to itself. */
const MAX_DEPTH = 8;

const isSchema = (value: unknown): value is Schema => typeof value === "object" && !!value && !Array.isArray(value);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/**
 * A tool's input as every provider takes it: a plain object at the root. Alternatives there are merged into one
 * that accepts what any of them does. The server still checks each call against its own.
 */
export function legalSchema(root: Schema): Schema {
  const choices = new Map<string, Map<string, unknown>>();
  const followed = new Set<unknown>();

  /** Notes the properties, and returns the names that are required whichever alternative is taken. */
  function gather(schema: unknown, depth: number): unknown[] {
    if (!isSchema(schema) || depth > MAX_DEPTH || followed.has(schema)) return [];
    followed.add(schema);
    for (const [name, one] of Object.entries(isSchema(schema.properties) ? schema.properties : {}))
      choices.set(name, (choices.get(name) ?? new Map()).set(JSON.stringify(one), isSchema(one) ? mended(one) : {}));
    const always = [referent(root, schema.$ref), ...listOf(schema.allOf)].flatMap((part) => gather(part, depth + 1));
    const [first = [], ...others] = [...listOf(schema.anyOf), ...listOf(schema.oneOf)].map(
      (part) => new Set(gather(part, depth + 1)),
    );
    return [...listOf(schema.required), ...always, ...[...first].filter((name) => others.every((o) => o.has(name)))];
  }

  const required = [...new Set(gather(root, 0))].filter((name) => choices.has(String(name)));
  const { $defs, definitions, additionalProperties } = root;
  const withEach = (describe: (all: unknown[]) => unknown) => ({
    type: "object",
    properties: Object.fromEntries([...choices].map(([name, all]) => [name, describe([...all.values()])])),
    ...(required.length > 0 && { required }),
  });
  const whole = {
    ...withEach((all) => (all.length > 1 ? { anyOf: all } : all[0])),
    ...mended({ $defs, definitions, additionalProperties }),
  };
  return JSON.stringify(whole).length > MAX_SCHEMA_CHARS ? withEach(() => ({})) : whole;
}

function referent(root: Schema, ref: unknown): unknown {
  if (typeof ref !== "string" || !ref.startsWith("#/")) return undefined;
  return ref
    .split("/")
    .slice(1)
    .reduce<unknown>((found, key) => (isSchema(found) ? found[key] : undefined), root);
}

/** OpenAI refuses an array without `items`, and Anthropic the older drafts' list of them. */
function mended(schema: Schema): Schema {
  return JSON.parse(JSON.stringify(schema), (_, value) => {
    if (typeof value === "string") return value.toWellFormed();
    if (!isSchema(value) || ![value.type].flat().includes("array") || isSchema(value.items)) return value;
    return { ...value, items: listOf(value.items).length > 0 ? { anyOf: value.items } : {} };
  });
}
