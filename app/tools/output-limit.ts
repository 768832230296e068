import { createReadStream } from "node:fs";
import type { Call, ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Slots } from "../slots/slots.ts";
import { writeBytes } from "../slots/writer.ts";
import { openOutputFile } from "./output-file.ts";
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

type Limited = Pick<ToolResult, "text" | "commit">;

interface Places {
  home: Home;
  slots: Slots;
}

/** Cuts a result that is too long to its beginning, and keeps the whole in a file and a slot that it names. */
export async function limitResult(result: ToolResult, call: Call, places: Places): Promise<ToolResult> {
  if (fitsResult(result.text)) return result;
  const whole = keepOutput(call, places);
  whole.append(result.text);
  const { text, commit } = await whole.excerpt("first", result.text, []);
  return {
    ...result,
    text,
    commit() {
      result.commit?.();
      commit?.();
    },
  };
}

/** Collects output of any length in bounded memory. If it has to be cut, its end is shown. */
export function collectOutput(call: Call, places: Places) {
  let whole: ReturnType<typeof keepOutput> | undefined;
  let recent = "";
  const masked = call.masking((text) => {
    recent += text;
    if (recent.length <= RESULT_LIMIT.bytes) return;
    const unkept = whole ? text : recent;
    whole ??= keepOutput(call, places);
    whole.append(unkept);
    recent = recent.slice(-RESULT_LIMIT.bytes);
  });
  return {
    add: masked.write,
    async finish(notes: readonly string[]): Promise<Limited> {
      masked.end();
      if (!whole) {
        const text = withNotes(recent, notes);
        if (fitsResult(text)) return { text };
        whole = keepOutput(call, places);
        whole.append(recent);
      }
      return whole.excerpt("last", recent, notes);
    },
  };
}

/** The file is for commands, and for agents without the tools for slots. A disk that fails never loses the result. */
function keepOutput(call: Call, { home, slots }: Places) {
  const file = openOutputFile(home, call);

  async function asSlot(): Promise<Limited> {
    await using writer = slots.writer();
    await writeBytes(writer, createReadStream(file.path));
    const content = { ...(await writer.finish()), lacks: file.lacks() };
    const slot = { name: `output-${call.id}`, source: `output of ${call.tool}`, content, kind: "output" } as const;
    return { text: `The slot "${slot.name}" has it too.`, commit: () => void slots.keep(call.agent.id, slot) };
  }

  return {
    append: file.append,

    async excerpt(end: "first" | "last", text: string, notes: readonly string[]): Promise<Limited> {
      const shown = (end === "first" ? headOf : tailOf)(text, EXCERPT_LIMIT);
      const lines = countLines(shown);
      const part = lines > 1 ? counted(lines, "line") : "part";
      const where = await file.close();
      const slot = file.isKept() ? await asSlot().catch(() => undefined) : undefined;
      const note = `Output cut to its ${end} ${part}. ${where}${slot?.text ?? ""}`;
      return { commit: slot?.commit, text: withNotes(shown, [note, ...notes]) };
    },
  };
}
