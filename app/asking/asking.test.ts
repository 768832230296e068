import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { runOnce } from "../../e2e/support/one-shots.ts";
import { calling, startScoopRig } from "../../e2e/support/scoops.ts";
import { exportParts } from "../contract/export.ts";

const asks = (input) => ({ calls: [calling("ask_user", input)] });
const card = async (rig) => (await rig.event(({ type }) => type === "asked")).pending;
const results = async (rig, to?) => (await rig.entries(to)).filter(({ kind }) => kind === "result");
const FLAVOUR = { question: " Which flavour? ", choices: [" Mint", "Mint ", "", "Ube"] };

test("a question survives a crash, refuses what was not offered, and is answered once", async () => {
  const rig = await startRig();
  rig.model.script(asks(FLAVOUR));
  const input = await rig.send("Go.");
  const { id, question } = await card(rig);
  expect(question).toMatchObject({ text: "Which flavour?", choices: ["Mint", "Ube"], multiple: false });
  await rig.crash();
  expect(await rig.call("pending.list", {})).toMatchObject([{ id }]);

  const answer = (reply) => rig.call("pending.settle", { id, allowed: true, ...reply });
  await expect(answer({})).rejects.toThrow("needs an answer");
  await expect(answer({ text: " \n" })).rejects.toThrow("needs an answer");
  await expect(answer({ chosen: ["Lemon"] })).rejects.toThrow("not one of the choices");
  await expect(answer({ chosen: ["Mint", "Ube"] })).rejects.toThrow("Only one");
  const restarted = rig.crashAtCommit(1);
  await answer({ chosen: ["Ube"], text: "with waffle shards " }).catch(() => {});
  await restarted;
  expect(await rig.outcome(input)).toMatchObject({ outcome: "done" });
  expect(await results(rig)).toMatchObject([
    { status: "ok", text: "The user chose: Ube\nThe user added: with waffle shards" },
  ]);
  await expect(answer({ text: "Mint" })).rejects.toThrow("already answered");

  const markdown = (await Array.fromAsync(exportParts(rig.call, undefined, "markdown"))).join("");
  expect(markdown).toContain("**Question:** Which flavour?\n\n**Your answer:**\n\n> - Ube\n> \n> with waffle shards");
  expect(markdown).not.toContain("ask_user");
  expect((await rig.call("search.find", { query: "waffle shards" })).hits).toHaveLength(1);
});

test("an empty question is never shown, and dismissing or Stop is an error to the model", async () => {
  const rig = await startRig();
  rig.model.script(asks({ question: " \u200B\n" }), asks(FLAVOUR), asks(FLAVOUR));
  await rig.send("Go.");
  await rig.call("pending.settle", { id: (await card(rig)).id, allowed: false });
  await card(rig);
  await rig.call("agent.stop", {});
  await rig.ask("Never mind.");
  const heard = rig.model.requests.at(-1).messages.filter(({ isError }) => isError);
  expect(heard.map(({ text }) => text)).toEqual([
    expect.stringContaining("the question is empty"),
    expect.stringContaining("dismissed it"),
    expect.stringMatching(/Stop/),
  ]);
  expect((await rig.entries()).filter(({ kind }) => kind === "settled")).toHaveLength(2);
});

test("the questions of one reply show together, and a message answers them all", async () => {
  const rig = await startRig();
  const later = [calling("write", { path: "a.txt", content: "a" }), calling("ask_user", { question: "Cup?" })];
  rig.model.script({ calls: [calling("ask_user", FLAVOUR), calling("ask_user", { question: "How many?" }), ...later] });
  await rig.send("Go.");
  await Promise.all([card(rig), card(rig)]);
  await rig.ask("Two of mint.");
  expect((await results(rig)).map(({ status }) => status)).toEqual(["ok", "ok", "ok", "error"]);
  expect((await results(rig))[0].text).toContain("If none does, they took it back");
  expect(rig.model.requests[1].messages.at(-1).text).toContain("Two of mint.");
});

test("a rewind takes back a question with its answer, and Undo brings both back", async () => {
  const rig = await startRig();
  rig.model.script(asks(FLAVOUR));
  const input = await rig.send("Go.");
  await rig.call("pending.settle", { id: (await card(rig)).id, allowed: true, text: "Lemon" });
  await rig.outcome(input);
  await rig.call("rewind.apply", { turns: 1 });
  expect(JSON.stringify(await rig.entries())).not.toContain("Lemon");
  await rig.call("rewind.undo", {});
  expect(await results(rig)).toMatchObject([{ text: "The user answered: Lemon" }]);
  expect(await rig.call("pending.list", {})).toEqual([]);
});

test("in work that an event started, a question expires after an hour", async () => {
  const rig = await startRig({
    before({ user }) {
      mkdirSync(join(user, ".parlor/licks"));
      writeFileSync(join(user, ".parlor/licks/crontab"), "0 0 1 1 * brief Write the brief.\n");
    },
  });
  rig.model.script(asks(FLAVOUR));
  await rig.call("licks.fire", { name: "brief" });
  await card(rig);
  await rig.clock.advance(60 * 60_000);
  expect((await rig.model.request(1)).messages.at(-1)).toMatchObject({
    isError: true,
    text: expect.stringContaining("Nobody replied within an hour"),
  });
});

test("a one-shot asks the user, unless it was told not to escalate", async () => {
  const rig = await startScoopRig({ a: [asks(FLAVOUR)], b: [asks(FLAVOUR)] });
  const answered = runOnce(rig, "A");
  await rig.call("pending.settle", { id: (await card(rig)).id, allowed: true, chosen: ["Mint"] });
  await answered;
  await runOnce(rig, "B", { noEscalate: true });
  const heard = rig.model.requests.map(({ messages }) => messages.at(-1).text);
  expect([heard[1], heard[3]]).toEqual(["The user chose: Mint", expect.stringContaining('no tool named "ask_user"')]);
});

test("a form is checked by the host, and the model gets typed values", async () => {
  const rig = await startRig();
  const fields = [
    { name: "count", label: "How many", type: "number", min: 1, max: "9" },
    { name: "day", type: "date", required: null },
    { name: "tops", type: "choice", choices: ["Nuts", "Fudge"], multiple: true },
    { name: "cup", type: "boolean", default: false },
    { name: "menu", type: "file" },
    { name: "constructor", required: false },
  ];
  const form = (fields) => ({ calls: [calling("ask_form", { title: "Order", fields })] });
  rig.model.script(
    form([{ name: "a" }, { name: "A" }]),
    form([{ name: "a", type: "choice" }]),
    form([{ name: "a", type: "number", min: 5, max: 1 }]),
    form(fields),
  );
  const input = await rig.send("Go.");
  const { id } = await card(rig);
  const fill = (values) => rig.call("pending.settle", { id, allowed: true, values });
  await expect(fill(undefined)).rejects.toThrow("is a form");
  await expect(fill({ size: "L" })).rejects.toThrow('no field "size"');
  await expect(fill({ count: 10, day: "2027-02-30", menu: "menu.txt" })).rejects.toThrow(
    [
      "How many: It must be from 1 to 9.",
      "day: Write a real date, as YYYY-MM-DD.",
      "tops: This needs an answer.",
      `menu: There is no file ${join(rig.folder, "menu.txt")}.`,
    ].join("\n"),
  );
  writeFileSync(join(rig.folder, "menu.txt"), "");
  await fill({ count: " 2 ", day: "2028-02-29", tops: "fudge, 1", menu: '"menu.txt"' });
  await rig.outcome(input);
  const texts = (await results(rig)).map(({ text }) => text);
  expect(JSON.parse(texts.pop())).toEqual({
    count: 2,
    day: "2028-02-29",
    tops: ["Nuts", "Fudge"],
    cup: false,
    menu: join(rig.folder, "menu.txt"),
  });
  expect(texts).toEqual(
    ["two fields", "needs choices", "max does not fit"].map((words) => expect.stringContaining(words)),
  );
});

test("a scoop's question goes to the user and holds up nobody else", async () => {
  const rig = await startScoopRig({
    cone: [{ calls: [calling("scoop_scoop", { name: "A", prompt: "Choose" })] }],
    a: [asks(FLAVOUR)],
  });
  expect(await rig.ask("Go.")).toMatchObject({ outcome: "done" });
  const { id, agent } = await card(rig);
  expect(agent).toBe("scoop:a");
  expect(await rig.ask("Still there?")).toMatchObject({ outcome: "done" });
  await rig.call("pending.settle", { id, allowed: true, text: "Lemon" });
  await rig.rest();
  expect(await results(rig, "scoop:a")).toMatchObject([{ text: "The user answered: Lemon" }]);
});
