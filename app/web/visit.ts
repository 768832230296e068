import type { Clock } from "../clock.ts";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import type { Approval } from "../contract/pending.ts";
import { deadline, unlessAborted } from "../deadline.ts";
import type { Call, ToolResult } from "../engine/tool.ts";
import type { Approve } from "../policy/approvals.ts";
import { withNotes } from "../tools/text-size.ts";
import { type Address, apparentReach, hostOf, type ResolveHost, resolveHost } from "./addresses.ts";
import { download, MAX_PAGE_BYTES, type Page } from "./download.ts";
import { pageText } from "./page-text.ts";

/** For a look-up, and again for a whole response. Time spent waiting for the user does not count. */
export const ANSWER_WITHIN_MS = 30_000;
/** More than any sign-in or link shortener needs. */
const MAX_REDIRECTS = 10;
/** What servers commonly accept, and about all that a person can check on a card. */
const MAX_URL_CHARS = 8192;

export interface Web {
  approve: Approve;
  clock: Clock;
  /** Default: the system's resolver. */
  resolveHost: ResolveHost | undefined;
}

/** How far a call has got, committed before and after each request. */
export interface Hop {
  url: string;
  /** The addresses that redirected here. */
  via: string[];
  sent: boolean;
}

export async function visit(web: Web, hop: Hop, call: Call<Hop>): Promise<ToolResult> {
  const from = hop.via.at(-1);
  const url = checkUrl(hop.url, from);
  const addresses = await admit(web, url, hop.via, call);
  await call.begin({ ...hop, sent: true });
  const answer = await inTime(web, url, call, (signal) => download(url, addresses, signal));
  if (!("location" in answer)) return present(web, answer, url, from !== undefined, call);

  if (hop.via.length === MAX_REDIRECTS)
    throw new ParlorError("refused", `${hop.via[0]} redirected more than ${MAX_REDIRECTS} times, so it was given up.`);
  const next = { url: answer.location, via: [...hop.via, url.href], sent: false };
  await call.begin(next);
  return visit(web, next, call);
}

/** Errors never quote the address: it may hold a password. */
function checkUrl(typed: string, from: string | undefined): URL {
  const subject = from ? `${from} redirected to an address that` : "The address";
  const url = URL.parse(typed, from);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ParlorError("invalid", `${subject} is not a URL that starts with http:// or https://.`);
  if (url.username || url.password)
    throw new ParlorError("invalid", `${subject} holds a user name or a password, which web_fetch never sends.`);
  url.hash = "";
  if (url.href.length > MAX_URL_CHARS)
    throw new ParlorError("invalid", `${subject} is longer than ${MAX_URL_CHARS} characters.`);
  return url;
}

/** The addresses that may be connected to. A look-up sends the name out, so the first yes comes before it. */
async function admit(web: Web, url: URL, via: string[], call: Call<Hop>): Promise<Address[]> {
  const redirect = via.length > 0 ? `${URL.parse(via.at(-1) ?? "")?.host} redirected here. ` : "";
  async function ask(reason: string, scopes: Approval["scopes"]) {
    if (call.agent.mode === "full") return;
    const action = { type: "fetch", url: url.href } as const;
    await web.approve(call, {
      kind: "approval",
      summary: `Fetch ${url.href}`,
      reason: redirect + reason,
      action,
      scopes,
    });
  }

  const apparent = apparentReach(url);
  if (apparent !== "public") await ask(`This address leads to ${apparent}, so it asks each time.`, []);
  else if (!via.some((earlier) => URL.parse(earlier)?.origin === url.origin))
    await ask(`Everything in the address is sent to ${url.host}.`, [{ type: "origin", origin: url.origin }]);

  const addresses = await inTime(web, url, call, () => (web.resolveHost ?? resolveHost)(hostOf(url)));
  // Sorted, so that after a restart the same answer raises the same card.
  const [inner] = addresses
    .filter(({ reach }) => reach !== "public")
    .sort((a, b) => a.address.localeCompare(b.address));
  if (inner && apparent === "public")
    await ask(`${url.hostname} leads to ${inner.reach} (${inner.address}), so it asks each time.`, []);
  return addresses;
}

async function inTime<Result>(web: Web, url: URL, call: Call<Hop>, work: (signal: AbortSignal) => Promise<Result>) {
  const late = new ParlorError("refused", `${url.host} did not answer in full within ${ANSWER_WITHIN_MS / 1000} s.`);
  using limit = deadline(web.clock, ANSWER_WITHIN_MS, call.signal, late);
  return await unlessAborted(limit.signal, work(limit.signal)).catch((error) => {
    throw error instanceof ParlorError
      ? error
      : new ParlorError("refused", `${url} could not be fetched: ${causeOf(error)}.`);
  });
}

function causeOf(error: NodeJS.ErrnoException): string {
  if (error.code === "ENOTFOUND") return "there is no host of that name";
  if (error.code === "ECONNREFUSED") return "nothing is listening there";
  if (error.code === "ECONNRESET") return "the connection broke off";
  return messageOf(error instanceof AggregateError ? error.errors[0] : error).trim();
}

async function present(web: Web, page: Page, url: URL, redirected: boolean, call: Call<Hop>): Promise<ToolResult> {
  const { text, notes } = await pageText(page, url, web.clock, call.signal);
  const ok = page.status >= 200 && page.status < 300;
  // Above the text, because a long result loses its end.
  const heading = withNotes("", [
    ...(ok ? [] : [`The server answered with status ${page.status}.`]),
    ...(redirected ? [`Redirected to ${url}`] : []),
    ...(page.cut ? [`Only the first ${formatBytes(MAX_PAGE_BYTES)} were read.`] : []),
    ...notes,
    ...(text.trim() === "" ? ["The page has no text. It may need JavaScript."] : []),
  ]);
  return { status: ok ? "ok" : "error", text: heading ? `${heading}\n\n${text}` : text };
}
