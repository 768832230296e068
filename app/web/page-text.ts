/// <reference path="./html-encoding-sniffer.d.ts" />

import { MIMEType } from "node:util";
import sniffEncoding from "html-encoding-sniffer";
import type { Clock } from "../clock.ts";
import { ParlorError } from "../contract/errors.ts";
import { deadline, unlessAborted } from "../deadline.ts";
import { attempt } from "../system-errors.ts";
import { takingTurns } from "../taking-turns.ts";
import { answerOf, entryBeside, startWorker } from "../workers.ts";
import type { Page } from "./download.ts";

/** Enough for the largest page that is downloaded. One built to be slow costs a spare core this much and no more. */
export const CONVERT_WITHIN_MS = 15_000;
const WORKER = { file: entryBeside(import.meta.filename, "markdown-worker"), heapMb: 512 };

/** Pages take turns, so that sixteen at once need the memory of one. */
const { inTurn } = takingTurns();

/** HTML as Markdown, and any other text as it is. */
export async function pageText(page: Page, url: URL, clock: Clock, signal: AbortSignal) {
  const type = attempt(() => new MIMEType(page.contentType));
  const isHtml = type?.essence === "text/html" || type?.essence === "application/xhtml+xml";
  const encoding = sniffEncoding(page.body, {
    xml: !isHtml,
    transportLayerEncodingLabel: type?.params.get("charset") ?? undefined,
    defaultEncoding: "UTF-8",
  });
  const text = new TextDecoder(encoding).decode(page.body);
  if (!isHtml && (text.includes("\0") || type?.essence === "application/pdf")) {
    const advice = "Download it with bash and `network`, then read the file.";
    throw new ParlorError("refused", `${url} is not text (${type?.essence ?? "no type given"}). ${advice}`);
  }
  if (!isHtml) return { text, notes: [] };

  const turn = inTurn(() => convert(text, url, clock, signal));
  try {
    return { text: await unlessAborted(signal, turn), notes: [] };
  } catch {
    signal.throwIfAborted();
    return { text, notes: ["The page is too complex to convert to Markdown, so this is its HTML."] };
  }
}

async function convert(html: string, url: URL, clock: Clock, stopped: AbortSignal): Promise<string> {
  stopped.throwIfAborted();
  using limit = deadline(clock, CONVERT_WITHIN_MS, stopped, new Error("The conversion took too long."));
  await using worker = startWorker(WORKER, { workerData: { html, url: url.href } });
  return await answerOf(worker, limit.signal);
}
