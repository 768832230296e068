import { parentPort, workerData } from "node:worker_threads";
import { extractText, getDocumentProxy } from "unpdf";
import type { PdfText } from "./pdf.ts";

/** Some thousands of full pages. A file built to unpack into more stops here. */
const MAX_TEXT_CHARS = 8_000_000;

async function textOf(bytes: Uint8Array): Promise<PdfText> {
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
  const parts: string[] = [];
  let chars = 0;
  let pagesWithText = 0;
  while (parts.length < pdf.numPages && chars < MAX_TEXT_CHARS) {
    const page = parts.length + 1;
    const { text } = await extractText(pdf, { pages: [page], mergePages: false });
    const words = text.join("").trim().slice(0, MAX_TEXT_CHARS);
    parts.push(words ? `[Page ${page}]\n${words}\n` : `[Page ${page} has no text. It may be a scan.]\n`);
    chars += words.length;
    if (words) pagesWithText++;
  }
  if (parts.length < pdf.numPages) parts.push(`[The pages from ${parts.length + 1} on are too many to read.]\n`);
  const isWhole = pagesWithText === pdf.numPages;
  return { pages: pdf.numPages, text: parts.join("").toWellFormed(), isWhole };
}

void textOf(workerData).then((text) => parentPort?.postMessage(text));
