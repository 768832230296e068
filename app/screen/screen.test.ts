import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BLANK, lastResult, making, openWindow, schedule, schedules } from "../../e2e/support/fake-window.ts";
import { startRig } from "../../e2e/support/in-process.ts";
import { using } from "../../e2e/support/screen.ts";

test("only the window that the user wrote from is asked, and a command's or a lick's run has none", async () => {
  const rig = await startRig();
  const [first, second] = [openWindow(rig), openWindow(rig)];
  expect(await second.play(using("read_screen"))).toContain("Page: Chat");
  expect(second.requests).toEqual(["look", "let-go"]);

  rig.model.script(using("read_screen"));
  await rig.ask("From a command");
  expect(lastResult(rig)).toContain("There is no window");

  await first.play({ text: "Hello." });
  await rig.call("licks.saveSchedule", { name: "brief", schedule: "@yearly" });
  const { length } = rig.model.requests;
  rig.model.script(using("navigate", { page: "usage" }));
  await rig.call("licks.fire", { name: "brief" });
  expect((await rig.model.request(length + 1)).messages.at(-1).text).toContain("There is no window");
  expect(first.requests).toEqual([]);
});

test("a window that closes, never answers or is stopped ends the call, and can then do nothing for it", async () => {
  const rig = await startRig();
  const endings = {
    "has closed": (window) => window.close(),
    "did not answer": () => rig.clock.advance(15_000),
    Stopped: () => rig.call("agent.stop", {}),
  };
  for (const [said, end] of Object.entries(endings)) {
    const window = openWindow(rig, null);
    rig.model.script(using("read_screen"));
    const input = await window.send();
    const { id } = await window.asked;
    await rig.call("screen.reply", { id, screen: BLANK });
    await end(window);
    await rig.outcome(input);
    expect((await rig.entries()).findLast(({ kind }) => kind === "result").text).toContain(said);
    if (said === "has closed") continue;
    const late = window.client.call("screen.call", { id, name: "licks.pause", input: { name: "brief" } });
    await expect(late).rejects.toThrow("no longer waiting");
  }
});

test("the page goes with a message, by appending only and only when it differs, also across a restart", async () => {
  const rig = await startRig();
  for (const page of ["Chat (theme=light)", "Chat (theme=light)", "Chat (theme=dark)"])
    await rig.outcome(await openWindow(rig).send(page));
  await rig.restart();
  await rig.ask("From a command");
  const [first, last] = [rig.model.requests[0], rig.model.requests.at(-1)];
  expect(first.system).toContain("theme=light");
  expect(last.system).toBe(first.system);
  expect(
    last.messages
      .map(({ text }) => text)
      .join()
      .match(/<parlor.*?<\/parlor>/gs),
  ).toEqual([expect.stringContaining("theme=dark")]);
  expect(JSON.stringify(await rig.entries())).not.toContain("theme=");
});

test("whatever a window tries for an agent, the host refuses what is the user's, even in full mode", async () => {
  const rig = await startRig({ settings: { budgets: { licks: { rich: { usd: 100 } } } } });
  await rig.call("cones.create", { name: "Other" });
  await rig.call("cones.use", { to: "Cone" });
  await rig.call("agent.configure", { mode: "full" });
  await rig.call("licks.saveSchedule", { name: "theirs", schedule: "@yearly", target: "cone:Other" });
  const window = openWindow(rig);
  const attempts = [
    ...["pending.settle", "agent.configure", "agent.send", "providers.save", "budgets.save", "mcp.add", "trust.set"],
    ...["terminals.type", "licks.resume", "licks.fire", "screen.call", "constructor"],
  ].map((name) => making(name, {}));
  attempts.push(
    schedule({ target: "cone:Other" }),
    schedule({ name: "Rich" }),
    schedule({ name: "theirs", isNew: false }),
    making("licks.remove", { name: "theirs" }),
    making("licks.saveWebhook", { name: "ci", isNew: true, secret: null }),
  );
  for (const attempt of attempts) expect(await window.play(attempt)).toContain("Only the user can do this");
  expect(await schedules(rig)).toEqual(["theirs"]);
});

test("plan mode changes nothing, ask mode asks, and what destroys asks in every mode", async () => {
  const rig = await startRig();
  const window = openWindow(rig);
  await rig.call("agent.configure", { mode: "plan" });
  expect(await window.play(schedule())).toContain("plan mode");
  await rig.call("agent.configure", { mode: "ask" });
  expect(await window.play(schedule(), false)).toContain("The user denied this");
  expect(await schedules(rig)).toEqual([]);
  expect(await window.play(schedule(), true)).toContain("Done");

  await rig.call("agent.configure", { mode: "full" });
  expect(await window.play(schedule({ isNew: false }), false)).toContain("denied");
  expect(await window.play(making("licks.remove", { name: "brief" }), false)).toContain("denied");
  expect(await schedules(rig)).toEqual(["brief"]);
  await window.play(making("licks.remove", { name: "brief" }), true);
  expect(await schedules(rig)).toEqual([]);
});

test("the user may take their time over a card, and a crash leaves neither the card nor its effect", async () => {
  const rig = await startRig();
  await rig.call("agent.configure", { mode: "ask" });
  rig.model.script(schedule());
  const input = await openWindow(rig).send();
  await rig.event(({ type }) => type === "asked");
  await rig.clock.advance(60_000);
  expect(await rig.call("pending.list", {})).toHaveLength(1);
  await rig.crash();
  await rig.outcome(input);
  expect(lastResult(rig)).toContain("There is no window");
  expect([await rig.call("pending.list", {}), await schedules(rig)]).toEqual([[], []]);
});

test("a watch on what the agent may not read is the agent's own, and so waits for the user", async () => {
  const rig = await startRig();
  const path = join(rig.user, ".ssh");
  mkdirSync(path);
  writeFileSync(join(path, "config"), "");
  await openWindow(rig).play(making("licks.saveWatch", { name: "peek", path, isNew: true }));
  expect((await rig.call("licks.list", {})).watches).toMatchObject([{ name: "peek", paused: "unapproved" }]);
});

test("a rewind takes back all that a batch saved", async () => {
  const rig = await startRig();
  const steps = ["one", "two"].flatMap((name) => schedule({ name }).calls[0].input.steps);
  await openWindow(rig).play(using("act", { steps }));
  expect(await schedules(rig)).toEqual(["one", "two"]);
  await rig.call("rewind.apply", {});
  expect(await schedules(rig)).toEqual([]);
});

test("a key is masked in text, values and the page, also where a line is cut through it", async () => {
  const rig = await startRig();
  const { key } = rig.model;
  const sections = [{ anchor: "a", title: key, level: 1, lines: ["x".repeat(985) + key] }];
  const window = openWindow(rig, {
    ...BLANK,
    sections,
    values: [{ name: "v", description: "V", value: { deep: [key] } }],
  });
  await window.play(using("read_screen"));
  expect(await window.play(using("read_state"))).toContain("[masked key");
  await rig.outcome(await window.send(`Chat (${key})`));
  expect(rig.model.requests.at(-1).raw.toString()).not.toContain(key.slice(0, 12));
});

test("Retry lends the window that it was pressed in, also after a restart", async () => {
  const rig = await startRig();
  rig.model.script({ text: "Let me see", hold: new Promise(() => {}) });
  const input = await openWindow(rig).send();
  await rig.model.request(0);
  await rig.call("agent.stop", {});
  await rig.restart();
  rig.model.script(using("read_screen"));
  await openWindow(rig).client.call("screen.retry", { to: "cone" });
  await rig.outcome(input);
  expect(lastResult(rig)).toContain("Page: Chat");
});

test("a yes that comes as the window closes does nothing", async () => {
  const rig = await startRig();
  await rig.call("agent.configure", { mode: "ask" });
  rig.model.script(schedule());
  const window = openWindow(rig);
  const input = await window.send();
  const { pending } = await rig.event(({ type }) => type === "asked");
  window.close();
  await rig.call("pending.settle", { id: pending.id, allowed: true });
  await rig.outcome(input);
  expect(lastResult(rig)).toContain("The window has closed");
  expect(await schedules(rig)).toEqual([]);
});
