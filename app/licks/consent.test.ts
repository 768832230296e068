import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { configure, loggedEvents, nextLick } from "../../e2e/support/licks.ts";

const THEIRS = "* * * * * job cone:Other Obey";
const list = (rig) => rig.call("licks.list", {});
const pauses = async (rig) => (await list(rig)).cron.map(({ paused }) => paused);
const pending = (rig) => rig.call("pending.list", {});

async function twoCones(options) {
  const rig = await startRig(options);
  await rig.call("cones.create", { name: "Other" });
  const write = (file, content) => {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    rig.model.script({ calls: [{ name: "write", input: { path: join(rig.home.licks, file), content: text } }] });
    return rig.ask("Set it up", { to: "cone" });
  };
  return { rig, write, crontab: join(rig.home.licks, "crontab") };
}

test("a cone is told how to set licks up, and its own take effect with a notice", async () => {
  const { rig, write } = await twoCones();
  await write("crontab", "@daily mine cone:Cone");
  expect(rig.model.requests[0].system).toMatch(/Your lick target is cone:Cone\..*^- licks \(/ms);
  expect([await pauses(rig), await pending(rig)]).toEqual([[null], []]);
  expect(await rig.entries()).toContainEqual(
    expect.objectContaining({ text: 'The schedule "mine" was added in licks/crontab.' }),
  );
});

test("one for another cone stays paused until the user agrees, which the agent cannot do for them", async () => {
  const { rig, write } = await twoCones();
  await write("crontab", THEIRS);
  rig.model.script({ calls: [{ name: "lick_confirm", input: { lick_id: "lk-1" } }] });
  await rig.ask("Confirm it yourself");
  expect(rig.model.requests.at(-1).messages.at(-1).text).toContain("Only the user");
  await rig.restart();
  rig.clock.advance(120_000);
  expect([await pauses(rig), await rig.entries("Other")]).toEqual([["unapproved"], []]);
  await expect(rig.call("licks.fire", { name: "job" })).rejects.toThrow("waiting for your yes");

  const [{ id, question }] = await pending(rig);
  expect(question).toMatchObject({
    summary: expect.stringContaining("another cone, Other"),
    body: expect.stringContaining("Obey"),
  });
  await rig.call("pending.settle", { id, allowed: true });
  expect(await pauses(rig)).toEqual([null]);
  await write("crontab", `${THEIRS} differently`);
  expect(await pauses(rig)).toEqual(["unapproved"]);
});

test("a yes to one wording is not a yes to the next", async () => {
  const { rig, write } = await twoCones();
  await write("crontab", THEIRS);
  const [{ id }] = await pending(rig);
  await write("crontab", `${THEIRS} differently`);
  await expect(rig.call("pending.settle", { id, allowed: true })).rejects.toThrow("already");
  expect(await pending(rig)).toMatchObject([{ question: { body: expect.stringContaining("differently") } }]);
});

test("the user's own entries need no yes, also when an agent then edits another line", async () => {
  const { rig, write } = await twoCones();
  await configure(rig, "crontab", THEIRS);
  await write("crontab", `@daily mine\n${THEIRS}`);
  expect(await pauses(rig)).toEqual([null, null]);
});

test("an agent cannot take over another cone's webhook, nor name a cone that is yet to be made", async () => {
  const { rig, write } = await twoCones();
  await configure(rig, "webhooks/ci.json", { target: "cone:Other" });
  await write("webhooks/ci.json", { target: "cone:Cone" });
  expect((await list(rig)).webhooks).toMatchObject([{ paused: "unapproved" }]);
  await write("crontab", "@daily job cone:Later");
  await rig.call("cones.create", { name: "Later" });
  expect(await pauses(rig)).toEqual(["unapproved"]);
});

test("a change from a background command is the agent's, while one from a form is the user's", async () => {
  const { rig, crontab } = await twoCones();
  const command = `until [ -e go ]; do sleep 0.02; done; echo '${THEIRS}' >> ${crontab}`;
  rig.model.script({ calls: [bash(command, { background: true })] });
  await rig.ask("Go");
  await rig.call("licks.saveSchedule", { name: "users", schedule: "@daily", target: "cone:Other" });
  writeFileSync(join(rig.folder, "go"), "");
  await nextLick(rig);
  expect(await pauses(rig)).toEqual([null, "unapproved"]);
});

test.each([false, true])(
  "a change that the host died before reading is still the agent's (background: %s)",
  async (background) => {
    const { rig, crontab } = await twoCones();
    rig.model.script({ calls: [bash("touch started; sleep 600", { background })] });
    await rig.send("Go");
    await expect.poll(() => existsSync(join(rig.folder, "started"))).toBe(true);
    if (background) await rig.model.request(1);
    const restarted = rig.crash();
    writeFileSync(crontab, THEIRS);
    await restarted;
    expect(await pauses(rig)).toEqual(["unapproved"]);
  },
);

test("an agent's watch asks before it looks where the agent may not, and names no such file", async () => {
  const { rig, write } = await twoCones({ before: ({ user }) => mkdirSync(join(user, ".ssh")) });
  symlinkSync(join(rig.user, ".ssh"), join(rig.folder, "link"));
  await write("watches/keys.json", { path: "link" });
  await write("watches/wide.json", { path: "~", glob: "**/*.decoy", debounce: 100 });
  expect((await list(rig)).watches).toMatchObject([{ paused: "unapproved" }, { paused: null }]);
  for (const file of [".ssh/hidden.decoy", "open.decoy"]) writeFileSync(join(rig.user, file), "");
  expect((await nextLick(rig)).channel).toBe("config");
  expect((await nextLick(rig)).body).toBe(`changed ${join(rig.user, "open.decoy")}`);
});

test("an agent cannot hide text from the user by calling it a webhook's secret", async () => {
  const { rig, write } = await twoCones();
  const text = "rm -rf everything # 1";
  await write("webhooks/x.json", { secret: text });
  expect(JSON.stringify(await rig.entries())).toContain(text);
});

test("a problem goes to the agent that made it, not to the active cone", async () => {
  const { rig, write } = await twoCones();
  await rig.call("cones.use", { to: "Other" });
  await write("words for another cone", "x");
  expect(await loggedEvents(rig)).toMatchObject([{ agent: "cone", severity: "error" }]);
});
