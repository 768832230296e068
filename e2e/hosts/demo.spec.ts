import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/folders.ts";
import { STOPS } from "../demo/tour.ts";
import { watch } from "../support/command.ts";
import { expect, test } from "../support/fixtures.ts";

test("the demo plays every stop as scripted, really fixes its project, and cleans up", async ({
  user,
  folder,
  model,
}) => {
  const env = { ...user.env, PARLOR_DEMO_UNWATCHED: "1" };
  const demo = watch(spawn(process.execPath, [join(ROOT, "e2e/demo/run.ts"), "serve"], { cwd: folder, env }));
  const home = new Promise((resolve) =>
    demo.child.stderr.on("data", (text) => text.includes("PARLOR_HOME=") && resolve(/PARLOR_HOME=(.*)/.exec(text)[1])),
  );
  try {
    await demo.printed(/^http/);
    user.env.PARLOR_HOME = await home;
    for (const { title } of STOPS.slice(1)) {
      const sending = user.spawn("send", "Next.");
      sending.child.stderr.on("data", (text) => {
        for (const [, id] of text.matchAll(/parlor approve (\S+)`/g)) void user.run("approve", id);
        for (const [, id] of text.matchAll(/parlor answer (\S+) CHOICE/g)) void user.run("answer", id, "1");
      });
      expect((await sending.done).code, title).toBe(0);
    }

    await expect
      .poll(async () => (await user.run("export")).stdout)
      .toMatch(/3 of 3 scoops[\s\S]*All three have reported/);
    const { stdout } = await user.run("export");
    expect(stdout.match(/(?<=Scripted tour, \d+ of \d+: ).*/g)).toEqual(STOPS.map(({ title }) => title));
    expect(stdout).toMatch(/<lick [^>]*source="orders"/);
    expect(stdout).toMatch(/fail 1[\s\S]*fail 0/);
    expect((await user.run("cones")).stdout).toMatch(/Scripted demo +idle +scripted\/scripted-tour/);
    expect(JSON.parse((await user.run("models", "--json")).stdout)).toMatchObject([{ id: "scripted/scripted-tour" }]);
    expect(model.requests, "requests made with the person's own keys").toEqual([]);
  } finally {
    demo.child.kill("SIGINT");
    await demo.done;
  }
  expect(existsSync(await home)).toBe(false);
});
