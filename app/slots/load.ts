import { basename, join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import picomatch from "picomatch";
import { ParlorError } from "../contract/errors.ts";
import { MAX_SLOT_BYTES, tooLargeForSlot } from "../contract/slots.ts";
import type { Call, ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { Pass } from "../policy/passes.ts";
import type { Policy } from "../policy/policy.ts";
import type { Sight } from "../policy/sight.ts";
import { isBinary } from "../tools/encoding.ts";
import { explain, inspect, locate, missing, type OpenFile, openFile, type Place } from "../tools/file-access.ts";
import { isPdf, MAX_PDF_BYTES, pdfText } from "../tools/pdf.ts";
import { withNotes } from "../tools/text-size.ts";
import { LEFT_OUT, type LeftOut, listFolder } from "./folder.ts";
import { nameFrom } from "./slot.ts";
import type { Slots } from "./slots.ts";
import { describeSlot, someOf } from "./wording.ts";
import { writeBytes, writeText } from "./writer.ts";

/** The host breathes after looking at this many. */
const FILES_PER_SLICE = 16;

const inMb = (bytes: number) => Math.floor(bytes / 1024 ** 2);

export interface Loading {
  slots: Slots;
  home: Home;
  policy: Policy;
}

interface Asked {
  path: string;
  name?: string;
  ignored?: boolean;
}

interface Source {
  place: Place;
  isFolder: boolean;
  glob: string;
  sight: Sight;
}

/** The slot appears with the call's result or not at all, so neither Stop nor a crash leaves a part of one. */
export async function load({ slots, home, policy }: Loading, asked: Asked, call: Call): Promise<ToolResult> {
  const source = await policy.within(call, "read", async (pass) => findSource(asked.path, call, home, pass));
  const { place, glob, sight } = source;
  const { files, leftOut, bytes } = await chooseFiles(home, source, asked, call.signal);

  await using writer = slots.writer();
  let done = 0;
  async function* counting(file: OpenFile) {
    for await (const chunk of file.chunks(call.signal)) {
      call.signal.throwIfAborted();
      const before = inMb(done);
      done += chunk.length;
      if (inMb(done) > before)
        call.progress({ message: "MB copied:", done: inMb(done), total: inMb(Math.max(done, bytes)) });
      yield chunk;
    }
  }
  for (const [index, one] of files.entries()) {
    using file = openFile(one, sight);
    if (!file) throw new ParlorError("not-found", `${one.shown} was removed while it was being loaded. Try again.`);
    if (!isPdf(file.head)) {
      await writer.beginFile(one.shown);
      await writeBytes(writer, counting(file)).catch((error) => Promise.reject(explain(error, one.shown)));
      continue;
    }
    call.progress({ message: "Files read:", done: index, total: files.length });
    const pdf = await readPdf(file, one, call.signal).catch((error) => {
      if (files.length === 1 || call.signal.aborted) throw error;
    });
    if (!pdf?.isWhole) leftOut.push({ name: basename(one.path), why: pdf ? "pages" : "unreadable" });
    if (pdf) await writer.beginFile(one.shown).then(() => writeText(writer, pdf.text));
  }
  const content = { ...(await writer.finish()), lacks: describeLeftOut(leftOut).join("; ") || undefined };
  call.signal.throwIfAborted();

  const name = nameFrom(asked.name?.trim() || basename(place.path));
  const slot = { name, source: join(place.shown, glob), content };
  const replaces = slots.list(call.agent.id).some((other) => other.name === name);
  const notes = [...(replaces ? ["It replaces the earlier slot of this name."] : []), ...describeLeftOut(leftOut)];
  return {
    text: withNotes(describeSlot({ ...content, ...slot }), notes),
    commit: () => void slots.keep(call.agent.id, slot),
  };
}

async function readPdf(file: OpenFile, { shown }: Place, signal: AbortSignal) {
  return pdfText(await file.whole(MAX_PDF_BYTES, "Split or convert it with bash.", signal), shown, signal);
}

/** A path that exists is never taken for a glob, whatever brackets it has. */
function findSource(path: string, call: Call, home: Home, pass: Pass): Source {
  const literal = locate(path, "read", call, home, pass);
  const { base, glob, isGlob } = picomatch.scan(path, { nonegate: true });
  const isPattern = isGlob && !(pass.mayRead(literal.path) && inspect(literal));
  const place = isPattern ? locate(base || ".", "read", call, home, pass) : literal;
  pass.requireFile({ access: "read", path: place.path });
  const kind = inspect(place);
  if (!kind || (isPattern && kind === "file")) throw missing(kind ? literal : place);
  return { place, isFolder: kind === "folder", glob: isPattern ? glob : "", sight: pass.including([place.path]) };
}

/** Looks at the beginning of each file, so that too much is refused before anything is copied. */
async function chooseFiles(home: Home, source: Source, { path, ignored = false }: Asked, signal: AbortSignal) {
  const { place, isFolder, glob, sight } = source;
  const listed = isFolder && (await listFolder(home, { folder: place.path, glob, ignored, sight }, signal));
  const { files: names, leftOut } = listed || { files: [""], leftOut: [] };
  const files: Place[] = [];
  let bytes = 0;
  for (const [index, name] of names.entries()) {
    const one = { path: join(place.path, name), shown: join(place.shown, name) };
    try {
      using file = openFile(one, sight);
      if (!file) continue;
      const isText = isPdf(file.head) || !isBinary(file.head);
      if (isText) files.push(one);
      else leftOut.push({ name, why: "binary" });
      if (isText || !isFolder) bytes += Number(file.stats.size);
    } catch (error) {
      if (!isFolder) throw error;
      leftOut.push({ name, why: "unreadable" });
    }
    if (bytes > MAX_SLOT_BYTES) throw tooLargeForSlot(path);
    if (index % FILES_PER_SLICE === FILES_PER_SLICE - 1) await nextTick(undefined, { signal });
  }
  if (files.length > 0) return { files, leftOut, bytes };
  if (!isFolder)
    throw new ParlorError("invalid", `${path} is a binary file. Convert it to text with bash, and load that.`);
  const none = `${path} has no text files. find lists what is there; ** in a glob looks in subfolders.`;
  throw new ParlorError("not-found", withNotes(none, describeLeftOut(leftOut)));
}

function describeLeftOut(leftOut: LeftOut[]): string[] {
  return [...Map.groupBy(leftOut, ({ why }) => why)].map(
    ([why, all]) => `Left out (${LEFT_OUT[why]}): ${someOf(all.map(({ name }) => name))}`,
  );
}
