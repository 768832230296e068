import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash } from "../../e2e/support/in-process.ts";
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

test("a turn that a lick began is rewound, its event can be replayed, and new licks wait for the user", async () => {
  const rig = await startProject();
  await configure(rig, "crontab", "@yearly brief cone Write the brief\n");
  rig.script(writes("brief.md", "1"));
  await rig.call("licks.fire", { name: "brief" });
  await runEnds(rig);

  expect(await rig.call("rewind.apply", {})).toMatchObject({
    notice: "Rewound 1 turn. 1 lick can be replayed from the log. Restored 1 file.",
    prompt: { text: "" },
  });
  const [{ id }] = await loggedEvents(rig);
  await rig.call("licks.replay", { id });
  expect((await rig.call("cones.list", {})).cones[0].status).toBe("idle");
  await rig.turn();
  expect(rig.model.requests.slice(2).flatMap(licksIn)).toEqual([expect.stringContaining("Write the brief")]);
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
