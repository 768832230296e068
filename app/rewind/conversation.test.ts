import { expect, test } from "vitest";
import { bash, forever } from "../../e2e/support/in-process.ts";
import { heldCommand, startProject, writes } from "../../e2e/support/rewinding.ts";

const told = (rig) => rig.model.requests.at(-1).messages.map(({ text }) => text);
const kinds = async (rig, to?) => (await rig.entries(to)).map(({ kind }) => kind);

async function chat(rig, ...messages) {
  for (const text of messages) {
    rig.model.script({ text: `Re ${text}` });
    await rig.ask(text);
  }
  return (await rig.entries()).filter(({ kind }) => kind === "user").map(({ id }) => id);
}

test("a rewind forks before a turn, with the model and thinking level of then, and hands back its prompt", async () => {
  const rig = await startProject();
  const [, entry] = await chat(rig, "A", "B");
  await rig.call("agent.configure", { model: "openai/gpt-5", thinking: "high", mode: "ask" });
  await chat(rig, "C");

  expect(await rig.call("rewind.apply", { entry })).toMatchObject({
    notice: "Rewound 2 turns.",
    prompt: { text: "B" },
  });
  const cone = async () => (await rig.call("cones.list", {})).cones[0];
  expect(await cone()).toMatchObject({ model: "anthropic/claude-opus-5-6", thinking: "medium", mode: "ask" });
  const notice = (await rig.entries()).at(-1).id;
  const { entries, earlier } = await rig.call("rewind.dropped", { notice });
  expect([entries.flatMap(({ text }) => text ?? []), earlier]).toEqual([["B", "C"], null]);

  await rig.call("rewind.undo", {});
  expect(await cone()).toMatchObject({ model: "openai/gpt-5", thinking: "high" });
  await chat(rig, "D");
  expect(told(rig).filter((text) => text.length === 1)).toEqual(["A", "B", "C", "D"]);
});

test("rewinds in a row are undone in turn, and none after the next turn", async () => {
  const rig = await startProject();
  await rig.turn(writes("f", "1"));
  await rig.turn("printf 2 > f");
  await rig.call("rewind.apply", {});
  await rig.call("rewind.apply", {});
  await rig.restart();
  await rig.call("rewind.undo", {});
  expect(rig.read("f")).toBe("1");
  await rig.call("rewind.undo", {});
  expect(rig.read("f")).toBe("2");
  await expect(rig.call("rewind.undo", {})).rejects.toThrow("no rewind to undo");

  await rig.call("rewind.apply", {});
  await rig.turn();
  await expect(rig.call("rewind.undo", {})).rejects.toThrow("only until the next turn");
});

test("rewinding the conversation only keeps the files, which an earlier rewind then counts as somebody else's", async () => {
  const rig = await startProject({ f: "0" });
  await rig.turn("printf 1 > f");
  await rig.turn("printf 2 > f");
  expect((await rig.call("rewind.apply", { keepFiles: true })).notice).toBe("Rewound 1 turn. Files stay as they are.");
  expect(await rig.statuses()).toEqual({ f: "conflict" });
});

test("a rewind is refused with a sentence while the agent works, past its first turn, or after a stale preview", async () => {
  const rig = await startProject();
  await expect(rig.call("rewind.apply", {})).rejects.toThrow("Cone has no turn to rewind.");
  const [entry] = await chat(rig, "A");
  const { latest } = await rig.call("rewind.preview", { entry });
  rig.model.script({ text: "Hm", hold: forever() });
  await rig.send("B");
  await rig.event(({ type }) => type === "draft");
  await expect(rig.call("rewind.apply", {})).rejects.toThrow("Cone is still working. Stop it first.");
  await rig.call("agent.stop", {});
  await expect(rig.call("rewind.apply", { turns: 3 })).rejects.toThrow("Cone has only 2 turns to rewind.");
  await expect(rig.call("rewind.apply", { entry, latest })).rejects.toThrow("another turn since the preview");
  await rig.call("rewind.apply", { entry });
  await chat(rig, "C");
  await expect(rig.call("rewind.apply", { entry })).rejects.toThrow("no longer part of this conversation");
});

test("a rewind reaches back across a compaction", async () => {
  const rig = await startProject();
  const [, entry] = await chat(rig, "A", ...Array.from({ length: 6 }, (_, n) => `${n} ${"word ".repeat(3000)}`));
  rig.model.script({ text: "The summary." });
  expect((await rig.call("context.compact", {})).outcome).toBe("compacted");
  await rig.call("rewind.apply", { entry });
  await chat(rig, "B");
  expect(told(rig)).toEqual(["A", "Re A", "B"]);
});

test("a branch shares the history before a turn, and outlives the cone that it came from", async () => {
  const rig = await startProject();
  await chat(rig, "A");
  await rig.turn("echo 1 > f");
  rig.model.script({ error: { status: 400 } });
  await rig.ask("Fails");
  const [, , , entry] = await chat(rig, "D");
  const { cone, prompt } = await rig.call("rewind.branch", { entry });
  expect([cone.name, cone.status, prompt.text]).toEqual(["Cone (branch)", "idle", "D"]);
  await expect(rig.call("agent.retry", { to: cone.id })).rejects.toThrow("no failed or stopped run");
  const twig = (await rig.call("rewind.branch", { to: cone.id, entry: (await rig.entries())[3].id })).cone;
  const history = await rig.entries(cone.id);
  expect((await rig.call("chat.page", { to: cone.id, from: history[1].id })).entries).toHaveLength(2);

  await rig.call("cones.delete", { to: "cone" });
  expect(await rig.entries(cone.id)).toEqual(history);
  expect((await rig.call("rewind.apply", { to: cone.id, turns: 2 })).restored).toEqual(["f"]);
  await rig.call("cones.delete", { to: cone.id });
  expect([twig.name, await kinds(rig, twig.id)]).toEqual(["Cone (branch 2)", ["user", "assistant", "end", "notice"]]);
  await chat(rig, "E");
  expect(told(rig).slice(0, 3)).toEqual(["A", "Re A", "E"]);
});

test("what a command did before a crash is found at the next start, and listed unticked", async () => {
  const rig = await startProject({ f: "old" });
  const held = heldCommand(rig, "printf new > f");
  rig.script("printf 1 > sure", held.call);
  const input = await rig.send("Work");
  await held.reached();
  await rig.crash();
  await rig.outcome(input);
  expect(await rig.statuses()).toEqual({ f: "doubtful", sure: "clean" });
});

test("what a command did before a clean exit is captured then, so later edits stay the user's", async () => {
  const rig = await startProject({ f: "old", g: "old" });
  const held = heldCommand(rig, "printf new > f");
  rig.script(held.call);
  const input = await rig.send("Work");
  await held.reached();
  await rig.restart(() => rig.put({ g: "user" }));
  await rig.outcome(input);
  expect(await rig.statuses()).toEqual({ f: "clean" });
});

test.each([1, 2, 3, 4])("a write is journalled exactly once across a crash at commit %i", async (nth) => {
  const rig = await startProject({ f: "old" });
  rig.script(writes("f", "new"));
  rig.model.script({ text: "Done." });
  const input = await rig.send("Work");
  await rig.crashAtCommit(nth);
  await rig.outcome(input);
  expect([rig.read("f"), await rig.statuses()]).toEqual(["new", { f: "clean" }]);
});

test.each([
  ["rewind.apply", 1],
  ["rewind.apply", 2],
  ["rewind.apply", 3],
  ["rewind.undo", 1],
  ["rewind.undo", 2],
])("%s, cut at its commit %i, finishes at the next start before the agent goes on", async (name, nth) => {
  const rig = await startProject({ "d/f": "old", g: "old" });
  const before = rig.tree();
  await rig.turn("rm -r d; echo 1 > d; echo new | tee g h");
  const expected = name === "rewind.undo" ? rig.tree() : before;
  if (name === "rewind.undo") await rig.call("rewind.apply", {});
  const crashed = rig.crashAtCommit(nth);
  await rig.call(name, {}).catch(() => {});
  await crashed;

  rig.model.script({ calls: [bash("cat g")] }, { text: "Seen." });
  await rig.ask("Look");
  expect(rig.tree()).toEqual(expected);
  expect(`file 644 ${told(rig).at(-1)}`.trim()).toBe(expected.g.trim());
  const notices = (await rig.entries()).filter(({ kind }) => kind === "notice");
  expect(notices).toMatchObject([{ text: expect.stringMatching(/(Restored|Brought back) 4 files\.$/) }]);
});
