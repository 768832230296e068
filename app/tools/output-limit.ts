import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Call, ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import { type OutputFile, openOutputFile } from "./output-file.ts";
import {
  counted,
  countLines,
  EXCERPT_LIMIT,
  fitsResult,
  headOf,
  RESULT_LIMIT,
  tailOf,
  withNotes,
} from "./text-size.ts";

/** Cuts a result that is too long to its beginning, and keeps the whole in a file that it names. */
export async function limitResult(result: ToolResult, call: Call, home: Home): Promise<ToolResult> {
  if (fitsResult(result.text)) return result;
  const file = openOutputFile(home, call);
  file.append(result.text);
  return { ...result, text: await excerpt("first", result.text, file, []) };
}

/** Collects output of any length in constant memory. If it has to be cut, its end is shown. */
export function collectOutput(call: Call, home: Home) {
  const file = openOutputFile(home, call);
  let recent = "";
  let overflowed = false;
  const masked = call.masking((text) => {
    recent += text;
    if (recent.length <= RESULT_LIMIT.bytes) return;
    file.append(overflowed ? text : recent);
    overflowed = true;
    recent = recent.slice(-RESULT_LIMIT.bytes);
  });
  return {
    add: masked.write,
    async finish(notes: readonly string[]): Promise<string> {
      masked.end();
      if (!overflowed) {
        const whole = withNotes(recent, notes);
        if (fitsResult(whole)) return whole;
        file.append(recent);
      }
      return excerpt("last", recent, file, notes);
    },
  };
}

export function removeOutputs(home: Home, agentId: string): Promise<void> {
  return rm(join(home.outputs, agentId), { recursive: true, force: true });
}

async function excerpt(end: "first" | "last", text: string, file: OutputFile, notes: readonly string[]) {
  const shown = (end === "first" ? headOf : tailOf)(text, EXCERPT_LIMIT);
  const lines = countLines(shown);
  const part = lines > 1 ? counted(lines, "line") : "part";
  return withNotes(shown, [`Output cut to its ${end} ${part}. ${await file.close()}`, ...notes]);
}
