import { Ajv } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { messageOf } from "../contract/errors.ts";

/** Enough for a model to mend its answer in one go. */
const MAX_PROBLEMS = 10;
const MAX_PROBLEM_CHARS = 2_000;

export type Verdict = { json: string } | { problem: string };

/** A worker judges every reply by one schema, and compiling it takes far longer than a check. */
let compiled: { schemaText: string; fits: ReturnType<typeof compile> } | undefined;

/** Without a reply, it judges the schema alone. It takes as long as the schema is hostile, so it runs only in a worker. */
export function validate(schemaText: string, reply: string | undefined): Verdict {
  try {
    if (compiled?.schemaText !== schemaText) compiled = { schemaText, fits: compile(JSON.parse(schemaText)) };
    const { fits } = compiled;
    if (reply === undefined) return { json: schemaText };
    const json = unfenced(reply);
    if (fits(JSON.parse(json))) return { json };
    const problems = (fits.errors ?? [])
      .slice(0, MAX_PROBLEMS)
      .map(({ instancePath, message, params }) => `${instancePath || "/"} ${message} ${JSON.stringify(params)}`);
    return { problem: problems.join("; ").slice(0, MAX_PROBLEM_CHARS) };
  } catch (error) {
    return { problem: messageOf(error).slice(0, MAX_PROBLEM_CHARS) };
  }
}

function compile(written: unknown) {
  if (typeof written !== "object" || written === null || Array.isArray(written)) throw new Error("it is not an object");
  // `$async` would have every answer pass, as a promise.
  const { $schema = "2020-12", $async, ...schema } = written as Record<string, unknown>;
  const draft = String($schema);
  const Dialect = draft.includes("2020-12") ? Ajv2020 : draft.includes("2019-09") ? Ajv2019 : Ajv;
  const ajv = new Dialect({ strict: false, allErrors: true, logger: false, ownProperties: true });
  formats.default(ajv);
  return ajv.compile(schema);
}

/** Models like to put JSON in a code block, with a sentence before it. Large numbers survive, as the text is kept. */
function unfenced(reply: string): string {
  return (/^```\w*\r?\n(.*)^```/ms.exec(reply)?.[1] ?? reply).trim();
}
