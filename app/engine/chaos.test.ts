import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bash, forever, openRig } from "../../e2e/support/in-process.ts";

const MODELS = ["anthropic/claude-opus-5-6", "openai/gpt-6.2-sol", "chat/some-model"];

/** Each is given a number that no other reply gets. */
const REPLIES = {
  answer: () => ({ thinking: "Hm.", text: "Done." }),
  empty: () => ({}),
  onlyThinking: () => ({ thinking: "Hm." }),
  tools: (n) => ({
    thinking: "Work.",
    calls: [bash(`echo ${n}a >> log`), { name: "read", input: { path: "log" } }, bash(`echo ${n}b >> log`)],
  }),
  badCalls: () => ({
    calls: [
      { name: "nope", input: {} },
      { name: "read", input: "{" },
    ],
  }),
  cutCall: () => ({ text: "Writing.", calls: [{ name: "bash", input: '{"comm' }], stop: "length" }),
  cutText: () => ({ text: "And so", stop: "length" }),
  refusal: () => ({ text: "I", stop: "refusal" }),
  stall: () => ({ thinking: "Hm.", text: "Half", hold: forever() }),
  dropped: () => ({ text: "Half", cut: "close" }),
  overloaded: () => ({ error: { status: 529 } }),
  badKey: () => ({ error: { status: 401 } }),
};

const action = fc.oneof(
  { weight: 5, arbitrary: fc.record({ do: fc.constant("send"), delivery: fc.constantFrom("steer", "follow-up") }) },
  { weight: 6, arbitrary: fc.record({ do: fc.constant("wait"), events: fc.integer({ min: 1, max: 12 }) }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant("crashSoon"), commits: fc.integer({ min: 1, max: 6 }) }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant("switch"), model: fc.constantFrom(...MODELS) }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constantFrom("stop", "crash", "retry", "takeBack") }) },
);

const refusedIsFine = (error) => expect(error.code).toBe("refused");

/** Lets the run take a few steps, or until it rests, moving time on past countdowns and stalls. */
async function letItWork(rig, steps) {
  for (let n = 0; n < steps; n++) {
    rig.events.length = 0;
    const { activity } = await rig.call("chat.open", { to: "cone" });
    if (!activity) return;
    if (activity.retry || activity.draft.some(({ text }) => text === "Half")) rig.clock.advance(300_000);
    await rig.event(() => true);
  }
}

async function play(actions, replies) {
  let asked = 0;
  const rig = await openRig({ respond: () => REPLIES[replies[asked++] ?? "answer"](asked) });
  const sent = new Map();
  const givenBack = [];

  async function send(delivery) {
    const text = `message ${sent.size}`;
    sent.set(text, undefined);
    sent.set(text, await rig.send(text, { delivery, requestId: text }));
  }

  const perform = {
    send: ({ delivery }) => send(delivery),
    wait: ({ events }) => letItWork(rig, events),
    stop: async () => givenBack.push(...(await rig.call("agent.stop", {})).withdrawn),
    crash: () => rig.crash(),
    retry: () => rig.call("agent.retry", {}).catch(refusedIsFine),
    switch: ({ model }) => rig.call("agent.configure", { model }),
    async takeBack() {
      const input = [...sent.values()].at(-1);
      if (input) await rig.call("input.withdraw", { input }).then(({ text }) => givenBack.push(text), refusedIsFine);
    },
    async crashSoon({ commits }) {
      const restarted = rig.crashAtCommit(commits);
      const sendUntilItDies = async () => {
        for (;;) await send("steer").then(() => letItWork(rig, 8));
      };
      await expect(sendUntilItDies()).rejects.toMatchObject({ code: "disconnected" });
      await restarted;
      // What a client does about a message whose receipt it never got.
      for (const [text, input] of sent) if (!input) sent.set(text, await rig.send(text, { requestId: text }));
    },
  };

  try {
    for (const step of actions) await perform[step.do](step);
    asked = Math.max(asked, replies.length);
    await letItWork(rig, Number.POSITIVE_INFINITY);
    await send("follow-up");
    await letItWork(rig, Number.POSITIVE_INFINITY);

    expect(rig.model.rejected).toEqual([]);
    const entries = await rig.entries();
    expect(entries.at(-1)).toMatchObject({ kind: "end", outcome: "done" });
    const delivered = entries.filter(({ kind }) => kind === "user").map(({ text }) => text);
    expect([...delivered, ...givenBack].sort()).toEqual([...sent.keys()].sort());
    const read = rig.model.requests
      .at(-1)
      .messages.flatMap(({ role, text }) => (role === "user" && text.match(/message \d+/g)) || []);
    expect(read).toEqual(delivered);
    expect(entries.filter(({ failure }) => failure?.message.includes("unexpected"))).toEqual([]);

    const ran = readFileSync(join(rig.folder, "log"), { encoding: "utf8", flag: "a+" }).split("\n");
    expect(ran).toEqual([...new Set(ran)]);
    await rig.restart(() => {
      const db = new Database(rig.home.database);
      expect(db.pragma("integrity_check", { simple: true })).toBe("ok");
      db.close();
    });
  } finally {
    await rig.dispose();
  }
}

test(
  "under random sends, Stops, crashes and provider faults, every request is legal and no input is lost",
  () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(action, { minLength: 10, maxLength: 40 }),
        fc.array(fc.constantFrom("tools", "tools", ...Object.keys(REPLIES)), { minLength: 10, maxLength: 40 }),
        play,
      ),
      {
        seed: Number(process.env.PARLOR_SEED ?? 7),
        numRuns: Number(process.env.PARLOR_RUNS ?? 25),
        endOnFailure: true,
      },
    ),
  600_000,
);
