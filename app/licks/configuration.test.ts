import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { configure, licksIn, loggedEvents, nextLick } from "../../e2e/support/licks.ts";

const list = (rig) => rig.call("licks.list", {});
const textOf = (rig, file) => readFileSync(join(rig.home.licks, file), "utf8");

test("a saved file is applied without being asked for, also after licks/ is removed and made again", async () => {
  const rig = await startRig();
  for (const name of ["One", "Two"]) {
    rmSync(rig.home.licks, { recursive: true });
    mkdirSync(join(rig.home.licks, "watches"), { recursive: true });
    writeFileSync(join(rig.home.licks, "watches", `${name}.json`), "{}");
    expect((await nextLick(rig)).body).toContain(`"${name}" is not a valid name`);
  }
});

test("each distinct problem is one error lick, however often it is read, and the rest work", async () => {
  const rig = await startRig();
  writeFileSync(join(rig.home.licks, ".crontab.swp"), "x");
  writeFileSync(join(rig.home.licks, "crontab~"), "x");
  await configure(rig, "notes.txt", "x");
  await configure(rig, "watches/a.json", '{\n"path": ".",\n"debunce": 5}');
  await configure(rig, "watches/b.json", { path: ".", debounce: 5 });
  await configure(rig, "webhooks/c.json", { target: "scoop:x" });
  await configure(rig, "crontab", "@daily good\n@daily typo cone:Wrok\n@daily typo2 con:Cone");
  await rig.restart();
  const { cron, problems } = await configure(rig, "crontab", `# moved\n${textOf(rig, "crontab")}`);
  expect(cron.map(({ name }) => name)).toEqual(["good"]);
  expect(problems.toSorted()).toEqual([
    'crontab, line 3: The target "cone:Wrok" names no cone.',
    expect.stringMatching(/^crontab, line 4: "con:Cone" is not a target/),
    expect.stringMatching(/^notes.txt: It does not belong here/),
    expect.stringMatching(/^watches\/a.json, line 3: .*debunce/),
    "watches/b.json, line 1: debounce: give milliseconds, from 100 to 60000.",
    "webhooks/c.json, line 1: A webhook goes to a cone, never to a scoop.",
  ]);
  await rig.ask("And?");
  expect(licksIn(rig.model.requests.at(-1)).filter((tag) => tag.includes('severity="error"'))).toHaveLength(6);
});

test("a link in licks/ is neither read nor written through", async () => {
  const rig = await startRig();
  const decoy = join(rig.user, "decoy");
  writeFileSync(decoy, "private words");
  symlinkSync(decoy, join(rig.home.licks, "crontab"));
  expect((await list(rig)).problems).toEqual([expect.stringMatching(/^crontab: It is a symbolic link/)]);
  await expect(rig.call("licks.saveSchedule", { name: "a", schedule: "@daily" })).rejects.toThrow("symbolic link");
  expect(readFileSync(decoy, "utf8")).toBe("private words");
});

test("the default target stays with the cone that was active, through a switch, an edit and a broken save", async () => {
  const rig = await startRig();
  await configure(rig, "crontab", "@daily brief");
  await rig.call("cones.create", { name: "Other" });
  await rig.call("cones.use", { to: "Other" });
  await configure(rig, "crontab", "@dai");
  rig.clock.jump(600_000);
  await configure(rig, "crontab", "");
  const { cron } = await configure(rig, "crontab", "@hourly brief Changed\n@daily new");
  expect(cron.map(({ agent }) => agent)).toEqual(["cone", "cone-2"]);
});

test("a named target follows a rename, in the files too", async () => {
  const rig = await startRig();
  await rig.call("cones.create", { name: "Work" });
  await configure(rig, "crontab", "# mine\n@daily brief cone:work Go\n");
  await configure(rig, "webhooks/ci.json", '{\n  // mine\n  "target": "cone:Work"\n}\n');
  await rig.call("cones.rename", { to: "Work", name: "Day job" });
  await rig.call("cones.rename", { to: "cone", name: "Work" });
  await list(rig);
  expect(textOf(rig, "crontab")).toBe('# mine\n@daily brief cone:"Day job" Go\n');
  expect(textOf(rig, "webhooks/ci.json")).toBe('{\n  // mine\n  "target": "cone:\\"Day job\\""\n}\n');
  await rig.restart();
  expect(await list(rig)).toMatchObject({ cron: [{ agent: "cone-2" }], webhooks: [{ agent: "cone-2" }], problems: [] });
});

test("an archived cone's licks wait until it is reopened, and a deleted cone's entry becomes a problem", async () => {
  const rig = await startRig();
  await rig.call("cones.create", { name: "Work" });
  await rig.call("cones.use", { to: "Work" });
  await configure(rig, "crontab", "@daily brief");
  await rig.call("cones.archive", { to: "Work", archived: true });
  expect((await list(rig)).problems).toEqual([expect.stringContaining("Work is archived")]);
  const { id } = await rig.call("licks.fire", { name: "brief" });
  expect((await loggedEvents(rig)).at(-1)).toMatchObject({ id, fate: "waiting" });
  await rig.call("cones.archive", { to: "Work", archived: false });
  expect(licksIn(await rig.model.request(0))).toEqual([expect.stringContaining(id)]);
  await rig.call("cones.delete", { to: "Work" });
  expect(await list(rig)).toMatchObject({ cron: [], problems: [expect.stringContaining("Its cone was deleted")] });
});

test("a scoop's schedule wakes it, and its cone once it is dropped", async () => {
  const rig = await startRig();
  const { id } = await rig.call("scoops.spawn", { name: "Night owl" });
  await configure(rig, "crontab", `@daily brief ${id}`);
  await rig.call("licks.fire", { name: "brief" });
  await rig.call("scoops.drop", { to: id });
  await rig.call("licks.fire", { name: "brief" });
  const fired = (await loggedEvents(rig)).filter(({ channel }) => channel === "cron");
  expect([fired.map(({ agent }) => agent), (await list(rig)).problems]).toEqual([[id, "cone"], []]);
});

test("forms edit the same files, keep comments, and refuse what would be a problem", async () => {
  const rig = await startRig();
  await configure(rig, "webhooks/ci.json", '{\r\n\t// mine\r\n\t"secret": "s"\r\n}');
  await rig.call("licks.saveWebhook", { name: "ci", message: "Look" });
  expect(textOf(rig, "webhooks/ci.json")).toBe(
    '{\r\n\t// mine\r\n\t"secret": "s",\r\n\t"target": "cone:Cone",\r\n\t"message": "Look"\r\n}',
  );
  await expect(rig.call("licks.saveWebhook", { name: "ci", isNew: true })).rejects.toThrow("already a webhook");
  await expect(rig.call("licks.saveWebhook", { name: "../x" })).rejects.toThrow("not a valid name");
  await expect(rig.call("licks.saveWatch", { name: "w", path: ".", debounce: 1 })).rejects.toThrow("from 100");
  await expect(rig.call("licks.saveSchedule", { name: "ci", schedule: "* * *" })).rejects.toThrow("five fields");
  await rig.call("licks.saveSchedule", { name: "ci", schedule: "@daily" });
  await expect(rig.call("licks.remove", { name: "ci" })).rejects.toThrow("cron:ci or webhook:ci");
  await rig.call("licks.remove", { name: "webhook:ci" });
  expect(await list(rig)).toMatchObject({ cron: [{ name: "ci" }], webhooks: [], watches: [], problems: [] });
});
