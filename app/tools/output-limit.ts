import { messageOf } from "../contract/errors.ts";
import type { Call, ToolResult } from "../engine/tool.ts";
import type { Slots } from "../slots/slots.ts";
import { writeText } from "../slots/writer.ts";
import { describeKept, MAX_OUTPUT_BYTES } from "./output-file.ts";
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

/** Cuts a result that is too long to its beginning, and keeps the whole in a slot that it names. */
export async function limitResult(result: ToolResult, call: Call, slots: Slots): Promise<ToolResult> {
  if (fitsResult(result.text)) return result;
  await using whole = keepOutput(call, slots);
  await whole.append(result.text);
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
export function collectOutput(call: Call, slots: Slots) {
  let whole: ReturnType<typeof keepOutput> | undefined;
  let recent = "";
  const masked = call.masking((text) => {
    recent += text;
    if (recent.length <= RESULT_LIMIT.bytes) return;
    const unkept = whole ? text : recent;
    whole ??= keepOutput(call, slots);
    void whole.append(unkept);
    recent = recent.slice(-RESULT_LIMIT.bytes);
  });
  return {
    add: masked.write,
    async finish(notes: readonly string[]): Promise<Limited> {
      masked.end();
      if (!whole) {
        const text = withNotes(recent, notes);
        if (fitsResult(text)) return { text };
        whole = keepOutput(call, slots);
        await whole.append(recent);
      }
      return whole.excerpt("last", recent, notes);
    },
    [Symbol.asyncDispose]: async () => whole?.[Symbol.asyncDispose](),
  };
}

/** A disk that fails loses only this copy, never the result. */
function keepOutput(call: Call, slots: Slots) {
  const writer = slots.writer();
  let written = Promise.resolve();
  let totalBytes = 0;

  async function keep(): Promise<Limited> {
    await written;
    const slot = { name: `output-${call.id}`, source: `output of ${call.tool}`, content: await writer.finish() };
    return {
      text: `The slot "${slot.name}" has ${describeKept(totalBytes)}: use env_grep or env_read.`,
      commit: () => void slots.keep(call.agent.id, { ...slot, kind: "output" }),
    };
  }

  return {
    /** Never rejects: a failure shows when the output is kept. */
    append(text: string): Promise<void> {
      const room = MAX_OUTPUT_BYTES - totalBytes;
      const bytes = Buffer.byteLength(text);
      totalBytes += bytes;
      const part = () => (bytes <= room ? text : Buffer.from(text).toString("utf8", 0, room));
      if (room > 0) written = written.then(() => writeText(writer, part()));
      return written.catch(() => {});
    },

    async excerpt(end: "first" | "last", text: string, notes: readonly string[]): Promise<Limited> {
      const shown = (end === "first" ? headOf : tailOf)(text, EXCERPT_LIMIT);
      const lines = countLines(shown);
      const part = lines > 1 ? counted(lines, "line") : "part";
      const kept = await keep().catch(
        (error): Limited => ({ text: `The whole could not be kept: ${messageOf(error)}` }),
      );
      return { ...kept, text: withNotes(shown, [`Output cut to its ${end} ${part}. ${kept.text}`, ...notes]) };
    },

    async [Symbol.asyncDispose]() {
      await written.catch(() => {});
      await writer[Symbol.asyncDispose]();
    },
  };
}
