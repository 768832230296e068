import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, forever } from "../../e2e/support/in-process.ts";
import { configure, licksIn, loggedEvents, nextLick, runEnds } from "../../e2e/support/licks.ts";
import { startProject, writes } from "../../e2e/support/rewinding.ts";

test.each([0, 2, 3])(
  "restores raise no lick, also when cut at commit %i, and the user's next edit does",
  async (nth) => {
    const rig = await startProject({ "a.md": "old", "b.md": "old" });
    await rig.turn("echo new > a.md; rm b.md; mkdir d; echo new > d/c.md");
    const other = await rig.call("cones.create", { name: "Other" });
    await configure(rig, "watches/notes.json", {
      path: "~/project",
      debounce: 100,
      target: "cone:Other",
      message: "Look",
    });

    const crashed = nth && rig.crashAtCommit(nth);
    await rig.call("rewind.apply", {}).catch(() => {});
    await crashed;
    await rig.turn();
    await rig.call("chat.open", { to: other.id });
    rig.put({ "mine.md": "user" });
    expect((await nextLick(rig)).body).toBe(`changed ${rig.folder}/mine.md`);
    expect(rig.read("b.md")).toBe("old");
  },
);

test("a turn that a lick began is rewound, new licks wait for the user, and its event can be replayed", async () => {
  const rig = await startProject();
  await configure(rig, "crontab", "@yearly brief cone Write the brief\n");
  rig.script(writes("brief.md", "1"));
  await rig.call("licks.fire", { name: "brief" });
  await runEnds(rig);

  expect(await rig.call("rewind.apply", {})).toMatchObject({
    notice:
      "Rewound 1 turn. Licks will wait for your next message. 1 lick can be replayed from the log. Restored 1 file.",
    prompt: { text: "" },
  });
  const { webhooks } = await configure(rig, "webhooks/ci.json", { message: "Look at the build" });
  await fetch(webhooks[0].url, { method: "POST" });
  const [ran, later] = await loggedEvents(rig);
  expect([later.fate, (await rig.call("cones.list", {})).cones[0].status]).toEqual(["held", "idle"]);

  await rig.call("licks.replay", { id: ran.id });
  expect(licksIn(await rig.model.request(2))).toEqual([
    expect.stringContaining("Look at the build"),
    expect.stringContaining("Write the brief"),
  ]);
});

test("the message that releases a held lick is read with it, and is not marked as a steer", async () => {
  const rig = await startProject();
  await rig.turn();
  await rig.call("rewind.apply", {});
  const { webhooks } = await configure(rig, "webhooks/ci.json", { message: "Look at the build" });
  await fetch(webhooks[0].url, { method: "POST" });
  await rig.ask("And this");
  const [lick, message] = (await rig.entries()).filter(({ kind }) => kind === "lick" || kind === "user");
  expect([lick.kind, message.run, message.delivery]).toEqual(["lick", lick.run, undefined]);
});

const UNTIL_GO = bash("until [ -e node_modules ]; do sleep 0.01; done", { background: true });
const jobEnds = (rig) => licksIn(rig.model.requests.at(-1)).filter((lick) => lick.includes("job-1 finished"));

test("a command's end that Stop held is still held after a rewind and its Undo", async () => {
  const rig = await startProject();
  rig.model.script({ calls: [UNTIL_GO] }, { hold: forever() });
  await rig.send("Go");
  await rig.model.request(1);
  rig.put({ "node_modules/go": "" });
  await expect.poll(() => loggedEvents(rig)).toHaveLength(1);
  await rig.call("agent.stop", {});
  await rig.call("rewind.apply", {});
  await rig.call("rewind.undo", {});
  expect(await loggedEvents(rig)).toMatchObject([{ fate: "held" }]);
  await rig.turn();
  expect(jobEnds(rig)).toHaveLength(1);
});

test("the end of an older command, which only the dropped turn had read, is told again once", async () => {
  const rig = await startProject();
  await rig.turn(UNTIL_GO);
  await runEnds(rig);
  rig.put({ "node_modules/go": "" });
  await runEnds(rig);
  for (const step of ["apply", "apply", "undo", "undo", "apply"]) await rig.call(`rewind.${step}`, {});
  expect(rig.model.requests).toHaveLength(3);
  await rig.turn();
  expect(jobEnds(rig)).toHaveLength(1);
});

test("what a turn set up in licks/ goes with it, and Undo does not pass for the user's yes", async () => {
  const rig = await startProject();
  await rig.call("cones.create", { name: "Other" });
  const crontab = join(rig.home.licks, "crontab");
  await rig.turn(`echo '@daily nag cone:Other Nag' > ${crontab}`);
  await rig.call("rewind.apply", {});
  expect([existsSync(crontab), (await rig.call("licks.list", {})).cron]).toEqual([false, []]);
  await rig.call("rewind.undo", {});
  expect((await rig.call("licks.list", {})).cron).toMatchObject([{ name: "nag", paused: "unapproved" }]);
});

test("a rewind stops the dropped turns' background commands without a lick, and older ones go on", async () => {
  const rig = await startProject();
  const serve = (name) => bash(`echo 1 > ${name}; sleep 600`, { background: true });
  await rig.turn(serve("older"), "until [ -s older ]; do sleep 0.01; done");
  await rig.turn(serve("newer"), "until [ -s newer ]; do sleep 0.01; done", writes("exact", "1"));
  rig.put({ mine: "user" });
  expect(await rig.statuses()).toEqual({ newer: "doubtful", mine: "doubtful", exact: "clean" });

  expect((await rig.call("rewind.apply", {})).notice).toBe(
    "Rewound 1 turn. Stopped 1 background command. Restored 1 file. Left 2 files alone.",
  );
  expect(rig.read("mine")).toBe("user");
  expect((await rig.call("licks.list", {})).commands).toMatchObject([{ id: "job-1" }]);
  await expect(rig.parlor().licks.background.end("job-2")).rejects.toThrow("not running");
  expect(await loggedEvents(rig)).toEqual([]);
  const { files } = await rig.call("rewind.preview", {});
  expect(files.find(({ path }) => path === "older").why).toMatch(/in the background.*`echo 1 > older; sleep 600`/);
});

test("a mistake in licks/ that a rewind brings back raises no lick", async () => {
  const rig = await startProject();
  await configure(rig, "crontab", "every day\n");
  await runEnds(rig);
  await rig.turn(`echo '@daily brief' > ${join(rig.home.licks, "crontab")}`);
  await rig.call("rewind.apply", {});
  expect((await rig.call("licks.list", {})).problems).toHaveLength(1);
  expect(await loggedEvents(rig)).toMatchObject([{ fate: "ran" }]);
});
