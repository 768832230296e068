import * as z from "zod";
import { type Call, defineTool, type Tool } from "../engine/tool.ts";
import { codeUnits, encodingOf, isBinary } from "./encoding.ts";
import type { ChangeIntent, FileChanges } from "./file-changes.ts";

export function writeTool(changes: FileChanges): Tool {
  return defineTool({
    name: "write",
    description: "Create a file, with its folders, or replace all of one. To change part of a file, use edit.",
    input: z.object({ path: z.string().min(1), content: z.string() }),
    effect: "change",
    run: ({ path, content }, call: Call<ChangeIntent>) =>
      changes.apply(path, call, (before) =>
        before && !isBinary(before) ? savedLike(before, content) : { content: Buffer.from(content) },
      ),
    recover: changes.recover,
  });
}

/** `read` shows neither a byte order mark nor carriage returns, so a model cannot be expected to write them back. */
function savedLike(before: Buffer, text: string) {
  const { bom } = encodingOf(before);
  const { units } = codeUnits(before);
  const { fromText, toBytes } = codeUnits(bom);
  const crlf = units.includes("\r\n") && !/(?<!\r)\n/.test(units) && !text.includes("\r");
  const body = bom.length > 0 ? text.replace(/^\uFEFF/, "") : text;
  return {
    content: Buffer.concat([bom, toBytes(fromText(crlf ? body.replaceAll("\n", "\r\n") : body))]),
    note: crlf ? " Its CRLF line endings were kept; bash can convert them." : "",
  };
}
