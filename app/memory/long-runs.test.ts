import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { isSummarising, nextPage } from "../../e2e/support/recalling.ts";

const MODEL = "chat/local";
const FILLER = "Nothing of note happened on this line, or on the next.\n".repeat(28);
const read = (page) => ({ name: "read", input: { path: `page-${page}` } });
const recall = (input) => ({ name: "recall", input });
const valuesIn = (text) => text.match(/key-\d+ = [0-9a-f]{12}/g) ?? [];

/**
 * A model with no memory: each reply follows from the request alone. It reads a chain of pages, each of which holds a
 * value and names the next. Its summaries keep no value. At the end `audit` takes over, and says what it gets back.
 */
async function plantAndAudit({ pages, window, audit }) {
  const planted = Array.from({ length: pages }, (_, page) => `key-${page} = ${hash("sha1", `${page}`).slice(0, 12)}`);
  const rig = await startRig({
    contextWindow: window,
    settings: { model: MODEL, models: { [MODEL]: { contextWindow: window } }, limits: { maxRounds: 10_000 } },
    before({ folder }) {
      for (const [page, value] of planted.entries())
        writeFileSync(join(folder, `page-${page}`), `${FILLER}${value}\nnext: ${page + 1 < pages ? page + 1 : "none"}`);
    },
    respond(request) {
      // Thousands of requests are not worth keeping.
      rig.model.requests.length = 0;
      if (isSummarising(request)) return { text: "Pages were read." };
      const { messages } = request;
      const replyAt = messages.findLastIndex(({ role }) => role === "assistant");
      const { calls } = messages[replyAt] ?? {};
      const results = messages.slice(replyAt + 1).filter(({ role }) => role === "result");
      const text = results.map((result) => result.text).join("\n");
      if (!calls) return { calls: [read(0)] };
      if (calls[0].name === "recall")
        return { text: `Found ${valuesIn(text).join(", ")}`, calls: audit(request, calls, text) };
      const next = /next: (\d+)/.exec(text)?.[1];
      return { calls: next ? [read(next)] : audit(request) };
    },
  });

  expect((await rig.ask("Read every page, then report every value")).outcome).toBe("done");
  const entries = await rig.entries();
  const auditFrom = entries.findIndex(({ detail }) => detail?.type === "recalled");
  const said = entries.flatMap(({ blocks }) => blocks?.filter(({ type }) => type === "text") ?? []);
  const reported = new Set(said.flatMap(({ text }) => valuesIn(text)));
  expect(planted.filter((value) => !reported.has(value))).toEqual([]);
  return { compactions: entries.slice(0, auditFrom).filter(({ kind }) => kind === "summary").length };
}

test("all of 400 planted values come back after ten compactions, by the addresses in the summary", async () => {
  const { compactions } = await plantAndAudit({
    pages: 400,
    window: 32_000,
    audit({ messages }, calls, text) {
      if (calls) return nextPage(text) && [recall(nextPage(text))];
      const [, first, last] = /<addresses>\n#(\d+).*[#-](\d+) [^\n]*\n<\/addresses>/s.exec(messages[0].text);
      // The rounds that are still in view follow the last address.
      return [recall({ address: `#${first}-${Number(last) + 100}` })];
    },
  });
  expect(compactions).toBeGreaterThanOrEqual(10);
});

test("2,000 rounds in a window of 32,000 tokens never fail, and every planted value is recalled by query", async () => {
  const [pages, perRound] = [2_000, 10];
  const { compactions } = await plantAndAudit({
    pages,
    window: 32_000,
    audit(_, calls) {
      const from = calls ? Number(/\d+/.exec(calls.at(-1).input.query)[0]) + 1 : 0;
      if (from < pages) return Array.from({ length: perRound }, (_, key) => recall({ query: `key-${from + key} =` }));
    },
  });
  expect(compactions).toBeGreaterThan(50);
}, 300_000);

test("over 200 rounds with steers, licks, goals, to-dos and notes, 95 % of request bytes repeat the last request's prefix", async () => {
  const rig = await startRig({
    settings: { limits: { maxRounds: 1_000 } },
    before: ({ folder }) => writeFileSync(join(folder, "page-0"), FILLER.slice(0, 400)),
    async respond() {
      const round = rig.model.requests.length;
      if (round % 10 === 1) await rig.send(`Steer ${round}`);
      if (round % 10 === 6) cron.raise({ agent: "cone", source: "tick", title: "Tick", line: `Lick ${round}` });
      if (round % 40 === 3) await rig.call("agenda.setGoal", { goal: `Goal ${round}` });
      if (round % 40 === 4) await rig.call("memories.save", { text: `Fact ${round}`, tags: [], cone: null });
      const todo = { name: "todo", input: { items: [{ text: `Step ${round}`, status: "in_progress" }] } };
      return round < 200 ? { thinking: "Next.", calls: [round % 15 ? read(0) : todo] } : { text: "Done." };
    },
  });
  const cron = rig.parlor().licks.outbox.channel("tick", {});
  await rig.ask("Go");

  const { requests } = rig.model;
  expect(requests).toHaveLength(200);
  for (const arrived of ["Steer 191", "Lick 196", "Goal 163", "Fact 164"])
    expect(requests.at(-1).raw.toString()).toContain(arrived);
  let [repeated, sent] = [0, 0];
  for (const [index, { raw }] of requests.entries()) {
    const last = requests[index - 1]?.raw ?? [];
    let same = 0;
    while (same < raw.length && raw[same] === last[same]) same++;
    repeated += same;
    sent += raw.length;
  }
  expect(repeated / sent).toBeGreaterThanOrEqual(0.95);
});
