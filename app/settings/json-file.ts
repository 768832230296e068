import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import type * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";

/** Far more than any hand-written file, and small enough to parse without a pause. */
export const MAX_FILE_BYTES = 1024 ** 2;
const MAX_DEPTH = 100;
/** Keeps the sentence short when another program's settings were pasted in. */
const MAX_KEYS_NAMED = 5;

/** Reads JSON as people write it, with comments and trailing commas. An error names the file, line and cause. */
export function parseJsonFile<Output>(name: string, text: string, schema: z.ZodType<Output>): Output {
  const fault = (offset: number, cause: string) => new ParlorError("invalid", located(name, text, offset, cause));
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) throw fault(0, `it is larger than ${formatBytes(MAX_FILE_BYTES)}`);

  // The parser recurses, so depth is checked before it.
  let depth = 0;
  const enter = (offset: number) => {
    if (++depth > MAX_DEPTH) throw fault(offset, `it nests more than ${MAX_DEPTH} levels deep`);
  };
  const leave = () => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw fault(errors[0].offset, inWords(printParseErrorCode(errors[0].error)));
  // An editor empties a file before it writes it, so an empty one must not pass for "no settings".
  if (!tree && text.trim() === "") throw fault(0, "the file is empty; write {} to set nothing");

  const result = schema.safeParse(tree ? getNodeValue(tree) : {});
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const path = issue.path as (string | number)[];
  const node =
    tree && findNodeAtLocation(tree, issue.code === "unrecognized_keys" ? [...path, issue.keys[0] ?? ""] : path);
  throw fault(node?.offset ?? 0, path.length > 0 ? `${path.join(".")}: ${issue.message}` : issue.message);
}

/** Names the top-level keys that nothing reads, in a text that `parseJsonFile` has accepted. */
export function nameUnknownKeys(name: string, text: string, known: string[]): string | null {
  const keys = parseTree(text)?.children?.flatMap(({ children }) => children?.[0] ?? []) ?? [];
  const unknown = keys.filter(({ value }) => !known.includes(value));
  if (!unknown[0]) return null;
  const named = unknown.slice(0, MAX_KEYS_NAMED).map(({ value }) => JSON.stringify(value));
  const cause = `Parlor does not know ${named.join(" or ")}, and applies the rest. The keys are ${known.join(", ")}`;
  return located(name, text, unknown[0].offset, cause);
}

function located(name: string, text: string, offset: number, cause: string): string {
  return `${name}, line ${text.slice(0, offset).split("\n").length}: ${cause.replace(/\.?$/, ".")}`;
}

function inWords(code: string): string {
  // The symbol is not quoted back, for it may be a secret that lacks its quotes.
  if (code === "InvalidSymbol")
    return "invalid symbol: JSON has only numbers, true, false, null and text in double quotes";
  return code.replace(/\B[A-Z]/g, " $&").toLowerCase();
}
