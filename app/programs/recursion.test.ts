import { expect, test } from "vitest";
import { forever } from "../../e2e/support/in-process.ts";
import { factsIn, numberedFiles, startProgramRig } from "../../e2e/support/program-rig.ts";
import { logOf, running } from "../../e2e/support/programs.ts";
import { scoopOf } from "../../e2e/support/scoop-of.ts";

const scooped = { op: "map", from: "log", prompt: "List the facts.", scoop: true };
const plain = { op: "map", from: "piece", prompt: "List the facts." };
const facts = (text) => (text.match(/FACT.*/g) ?? []).sort();

/** A scoop that runs these plans until one is accepted, and reports the facts in its result. */
const trying =
  (...plans) =>
  ({ messages }) => {
    const results = messages.filter(({ role }) => role === "result");
    const last = results.at(-1)?.text;
    if (last === undefined || last.startsWith("Nothing was run")) return { calls: [running(...plans[results.length])] };
    return { text: factsIn(last) };
  };

const scoopsOf = async (rig) => {
  const { core } = rig.parlor();
  const { activeCone } = await rig.call("host.open", {});
  return core.agents.scoopIds(activeCone).map((id) => core.agents.get(id));
};

test.each([16, 2])(
  "scoops nest three deep, each with only its own piece, within %i live scoops",
  async (maxLiveScoops) => {
    const deeper = [
      { op: "chunk", from: "piece", maxChars: 500 },
      { ...scooped, from: "chunk" },
    ];
    let mostLive = 0;
    const rig = await startProgramRig({
      files: { "a.log": logOf(9, { 1: "FACT a", 9: "FACT b" }), "b.log": "FACT c\n" },
      settings: { subagents: { maxLiveScoops } },
      async scoop(request) {
        mostLive = Math.max(mostLive, (await scoopsOf(rig)).filter(({ archived }) => !archived).length);
        return trying(deeper, [plain])(request);
      },
    });
    const { text, detail } = await rig.run(scooped);
    expect(text).toMatch(/^Complete.*Scoops answered for 2 of 2 pieces/s);
    expect(facts(text)).toEqual(["FACT a", "FACT b", "FACT c"]);
    expect(rig.asked.map(({ place }) => place).sort()).toEqual(["in/a.log:1-5", "in/a.log:6-9", "in/b.log:1"]);
    expect(mostLive).toBeLessThanOrEqual(maxLiveScoops);

    const rounds = rig.model.requests.filter(scoopOf);
    expect(rounds.some(({ raw }) => raw.includes("nest at most 3 deep"))).toBe(maxLiveScoops > 2);
    expect(rounds.flatMap(({ tools }) => tools)).not.toContain("env_load");
    expect(rounds.flatMap(({ tools }) => tools)).not.toContain("bash");
    expect(detail.cost.requests).toBe(rounds.length + rig.asked.length);
    expect((await scoopsOf(rig)).every(({ archived }) => archived)).toBe(true);
    expect((await rig.entries()).filter(({ kind }) => kind === "lick")).toEqual([]);
  },
);

test("scoops share the program's limit on calls, and one card asks for all of them", async () => {
  const rig = await startProgramRig({
    files: { "a.log": logOf(25), "b.log": logOf(25) },
    settings: { programs: { maxCalls: 8 } },
    scoop: trying([
      { op: "chunk", from: "piece", maxChars: 500 },
      { ...plain, from: "chunk" },
    ]),
  });
  const input = await rig.start(scooped);
  const card = await rig.card();
  expect(card.agent).not.toMatch(/^scoop:/);
  await rig.call("pending.settle", { id: card.id, allowed: false });
  expect((await rig.outcome(input)).answer).toMatch(/^NOT FINISHED.*did not allow/);
  expect(rig.model.requests.filter(scoopOf).length + rig.asked.length).toBeLessThanOrEqual(8);
  expect(await rig.call("pending.list", {})).toEqual([]);
});

test("a scoop's answer from a partial program is not taken for a whole one, and a redo mends it", async () => {
  let mended = false;
  const rig = await startProgramRig({
    files: numberedFiles(2),
    scoop: trying([plain]),
    read: ({ place }) => (place.includes("2") && !mended ? { stop: "refusal", text: "No" } : undefined),
  });
  const first = await rig.run(scooped);
  expect(first.text).toMatch(/^PARTIAL.*2, in\/2.txt:1: Its scoop answered from a program that was partial/s);
  mended = true;
  expect((await rig.redo(first)).text).toMatch(/^Complete.*FACT 2/s);
  expect(await scoopsOf(rig)).toHaveLength(3);
});

test("a scoop that saw less than its whole piece narrows the answer", async () => {
  const call = (name, input) => ({ name, input: { slot: "piece", ...input } });
  const reading = (offset, end) => call("env_read", { maxChars: 100, offset, end });
  const looks = [
    [reading(4), reading(0, 4)],
    [reading(0, 3), reading(4)],
    [call("env_grep", { pattern: "FACT" })],
    [running({ op: "stat", from: "piece" })],
    [running({ op: "grep", from: "piece", pattern: "FACT" }, { op: "map", prompt: "List." })],
    [],
  ];
  const rig = await startProgramRig({
    files: numberedFiles(looks.length),
    scoop({ raw, messages }) {
      const calls = looks[/is in\/(\d)/.exec(raw)[1] - 1];
      return calls.length > 0 && messages.at(-1).role !== "result" ? { calls } : { text: "NONE" };
    },
  });
  const first = await rig.run(scooped);
  expect(first.text).toMatch(/^NARROWED.*5 of 6 scoops searched their piece or read only a part: 2-6\./s);
  expect((await rig.redo(first)).text).toMatch(/^NARROWED.*: 2-6\..*6 answered earlier.*0 model calls/s);
});

test("a raised budget sets the same scoops going again, inside their own programs", async () => {
  const rig = await startProgramRig({
    files: { "a.log": logOf(20, { 20: "FACT z" }) },
    settings: { budgets: { run: { turns: 5 } } },
    scoop: trying([
      { op: "chunk", from: "piece", maxChars: 500 },
      { ...plain, from: "chunk" },
    ]),
  });
  expect((await rig.outcome(await rig.start(scooped))).failure.reason).toBe("budget-turns");
  expect((await rig.outcome((await rig.call("budgets.raise", {})).input)).answer).toMatch(/^Complete.*FACT z/s);
  expect([rig.asked.length, rig.model.requests.filter(scoopOf).length]).toEqual([4, 2]);
});

test("the scoops go on after a crash, and Stop ends them all", async () => {
  const rig = await startProgramRig({
    files: numberedFiles(2),
    scoop: trying([plain]),
    read: () => ({ hold: forever() }),
  });
  const before = rig.model.requests.length;
  await rig.start(scooped);
  await rig.model.request(before + 4);
  await rig.crash();
  await rig.model.request(before + 6);
  expect((await scoopsOf(rig)).map(({ archived }) => archived)).toEqual([0, 0]);

  await rig.call("agent.stop", {});
  await Promise.all(rig.model.requests.map(({ closed }) => closed));
  expect((await scoopsOf(rig)).map(({ archived }) => archived)).toEqual([1, 1]);
  expect((await rig.result()).text).toMatch(/^NOT FINISHED.*Scoops answered for 0 of 2/s);
  expect(rig.model.requests).toHaveLength(before + 7);
});

test("the row counts what scoops spend as they work; a rewind leaves none at work, and their rows go with the cone", async () => {
  const rig = await startProgramRig({
    files: numberedFiles(2),
    scoop: (request) => (request.raw.includes("Complete:") ? { hold: forever() } : trying([plain])(request)),
  });
  await rig.start({ op: "grep", from: "log", pattern: "FACT 2", context: 1 }, { ...scooped, from: "log" });
  await rig.event(({ progress }) => progress?.done === 0 && progress.program.cost.requests === 4);
  await rig.call("agent.stop", {});
  await rig.call("rewind.apply", {});
  expect((await scoopsOf(rig)).map(({ archived }) => archived)).toEqual([1, 1]);
  const { sql } = rig.parlor().core.store;
  const count = (from) => sql(`SELECT count(*) AS n FROM ${from}`).get().n;
  expect(count("blob_uses WHERE source = 'programs'")).toBe(0);

  const tables = ["programs", "program_replies", "program_scoops"];
  expect(tables.map(count)).toEqual([3, 2, 2]);
  const { activeCone } = await rig.call("host.open", {});
  await rig.call("cones.create", { name: "Other" });
  await rig.call("cones.delete", { to: activeCone });
  expect(tables.map(count)).toEqual([0, 0, 0]);
});

test("a crash at any commit starts no second scoop for a piece, and raises no lick", async () => {
  const rig = await startProgramRig({ files: numberedFiles(1), scoop: trying([plain]) });
  for (let nth = 1; ; nth++) {
    const input = await rig.start({ ...scooped, prompt: `List ${nth}` });
    const restarted = rig.crashAtCommit(nth);
    if (await rig.outcome(input).catch(() => false)) return expect(nth).toBeGreaterThan(10);
    await restarted;
    expect((await rig.outcome(input)).answer).toMatch(/^Complete.*FACT 1/s);
    expect(await scoopsOf(rig)).toHaveLength(nth);
    expect((await rig.entries()).filter((entry) => entry.lick?.channel === "bash")).toEqual([]);
  }
});
