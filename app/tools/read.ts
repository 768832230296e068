import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import { defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Policy } from "../policy/policy.ts";
import type { Blobs } from "../store/blobs.ts";
import { encodingOf, isBinary, withLineFeeds } from "./encoding.ts";
import { locate, missing, type OpenFile, openFile } from "./file-access.ts";
import { isImage, MAX_IMAGE_FILE_BYTES, storeImage } from "./image.ts";
import { isPdf, MAX_PDF_BYTES, pdfText } from "./pdf.ts";
import { hashOf, type SeenFiles, stampOf } from "./seen-files.ts";
import { counted, countLines, EXCERPT_LIMIT, fitsResult, headOf, RESULT_LIMIT, withNotes } from "./text-size.ts";

type Source = Pick<OpenFile, "head" | "small"> & {
  chunks(signal: AbortSignal): Iterable<Buffer> | AsyncIterable<Buffer>;
};

export function readTool(seen: SeenFiles, blobs: Blobs, home: Home, policy: Policy): Tool {
  /** A long PDF is read a part at a time, and parsed once. */
  let lastPdf: { version: string; text: Buffer } | undefined;

  async function readPdf(file: OpenFile, version: string, shown: string, signal: AbortSignal): Promise<Source> {
    if (lastPdf?.version !== version) {
      const whole = await file.whole(MAX_PDF_BYTES, "Split or convert it with bash.", signal);
      lastPdf = { version, text: Buffer.from((await pdfText(whole, shown, signal)).text) };
    }
    const { text } = lastPdf;
    return { head: text, small: true, chunks: () => [text] };
  }

  async function readImage(file: OpenFile, shown: string, signal: AbortSignal): Promise<ToolResult> {
    const original = await file.whole(MAX_IMAGE_FILE_BYTES, "Make a smaller copy with bash and read that.", signal);
    const { image, description } = await storeImage(blobs, original, shown);
    return { text: `Image ${shown}, ${description}.`, images: [image] };
  }

  return defineTool({
    name: "read",
    description:
      "Read a text file or PDF, or look at an image (PNG, JPEG, GIF, WebP). " +
      "Returns up to 2000 lines or 50 KB, and says how to continue.",
    input: z.object({
      path: z.string().min(1),
      offset: z.int().min(0).optional().describe("First line, from 1"),
      limit: z.int().min(1).optional().describe("Number of lines"),
    }),
    effect: "read",
    instant: true,

    async run({ path, offset, limit = RESULT_LIMIT.lines }, call) {
      const { place, opened } = await policy.within(call, "read", async (pass) => {
        const place = locate(path, "read", call, home, pass);
        pass.requireFile({ access: "read", path: place.path });
        return { place, opened: openFile(place, pass) };
      });
      using file = opened;
      if (!file) throw missing(place);
      const version = file.small ? hashOf(file.head) : stampOf(file.stats);
      const commit = () => seen.remember(call.agent.id, place.path, version);
      if (isImage(file.head)) return { ...(await readImage(file, place.shown, call.signal)), commit };
      const pdf = isPdf(file.head)
        ? await readPdf(file, `${place.path} ${version}`, place.shown, call.signal)
        : undefined;
      if (!pdf && isBinary(file.head)) {
        const size = formatBytes(Number(file.stats.size));
        return { text: `${place.shown} is a binary file (${size}). Inspect or convert it with bash.`, commit };
      }
      const first = offset || 1;
      const { text, skipped, ended } = await textFrom(pdf ?? file, first, call.signal);
      if (text !== "") return { text: page(text, first, limit, ended), commit };
      if (skipped === 0) return { text: "[The file is empty.]", commit };
      throw new ParlorError("invalid", `${place.shown} has only ${counted(skipped, "line")}. Use a smaller offset.`);
    },
  });
}

/** Streams past the lines before `first`, then takes more than a page can hold or all that is left. */
async function textFrom(file: Source, first: number, signal: AbortSignal) {
  const decoder = new TextDecoder(encodingOf(file.head).name);
  let text = "";
  let skipped = 0;
  let midLine = false;
  for await (const chunk of file.chunks(signal)) {
    const piece = decoder.decode(chunk, { stream: !file.small });
    let start = 0;
    while (skipped < first - 1 && start < piece.length) {
      const end = piece.indexOf("\n", start);
      midLine = end < 0;
      start = midLine ? piece.length : end + 1;
      if (!midLine) skipped++;
    }
    text += piece.slice(start);
    // Twice the limit is still over it once carriage returns are dropped.
    if (!file.small && text.length > 2 * RESULT_LIMIT.bytes)
      return { text: withLineFeeds(text), skipped, ended: false };
  }
  return { text: withLineFeeds(text + decoder.decode()), skipped: skipped + Number(midLine), ended: true };
}

function page(text: string, first: number, limit: number, ended: boolean): string {
  if (ended && fitsResult(text) && countLines(text) <= limit) return text;
  const shown = headOf(text, { ...EXCERPT_LIMIT, lines: Math.min(limit, EXCERPT_LIMIT.lines) });
  const last = first + countLines(shown) - 1;
  const total = ended ? first - 1 + countLines(text) : undefined;
  const onward = last === total ? "" : ` Continue with offset=${last + 1}.`;
  if (shown.endsWith("\n")) return withNotes(shown, [`Lines ${first}-${last}${total ? ` of ${total}` : ""}.${onward}`]);
  const bytes = Buffer.byteLength(shown);
  const rest = `sed -n ${first}p FILE | tail -c +${bytes + 1} | head -c ${EXCERPT_LIMIT.bytes}`;
  return withNotes(shown, [
    `Line ${first} is cut at ${formatBytes(bytes)}.${onward} For more of it, use bash: ${rest}`,
  ]);
}
