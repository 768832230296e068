import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startStandIn } from "../electron-stand-in/index.ts";
import { expect, test } from "../support/fixtures.ts";
import { licksIn } from "../support/licks.ts";

test.beforeEach(async ({ user }) => {
  await mkdir(join(user.home, "licks/webhooks"), { recursive: true });
  await writeFile(join(user.home, "settings.json"), '{"webhookPort": 0}');
});

const listed = async (host) => JSON.parse((await host.run("licks", "--json")).stdout);

test("500 webhooks, sent with repeats across three kill -9s, each reach the model exactly once", async ({
  host,
  model,
}) => {
  await writeFile(join(host.home, "licks/webhooks/ci.json"), "{}");
  const address = async () => (await listed(host)).webhooks[0].url;
  const all = Array.from({ length: 500 }, (_, n) => n);
  const queue = all.flatMap((n) => (n % 5 === 4 ? [n, n - 3] : [n]));
  const accepted = new Set();

  // Eight senders keep requests in flight as the host dies, and send again whatever got no 202.
  for (const killAt of [100, 250, 400, undefined]) {
    const url = await address();
    let killed: Promise<void> | undefined;
    const sender = async () => {
      while (!killed && queue.length > 0) {
        const n = queue.shift();
        const request = { method: "POST", body: `event ${n}.`, headers: { "X-GitHub-Delivery": `${n}` } };
        const response = await fetch(url, request).catch(() => undefined);
        if (response?.status === 202) accepted.add(n);
        else queue.push(n);
        if (accepted.size === killAt) killed ??= host.kill();
      }
    };
    await Promise.all(Array.from({ length: 8 }, sender));
    if (killAt) await killed.then(() => host.start());
  }

  const events = () => licksIn(model.requests.at(-1)).flatMap((tag) => tag.match(/(?<=^event )\d+/m) ?? []);
  await expect.poll(() => new Set(events()).size).toBe(500);
  await host.run("send", "Anything more?");
  expect(
    events()
      .map(Number)
      .sort((a, b) => a - b),
  ).toEqual(all);
  const log = JSON.parse((await host.run("licks", "log", "--json", "-n", "2000")).stdout);
  expect(log.filter(({ fate }) => fate === "repeat").length).toBeGreaterThanOrEqual(100);
});

test("the commands list, fire, log, and stop all", async ({ host, model }) => {
  await writeFile(join(host.home, "licks/crontab"), "@yearly brief Write the brief\n");
  expect(await listed(host)).toMatchObject({
    cron: [{ name: "brief", next: expect.stringMatching(/^\d{4}-.*Z$/) }],
    watches: [],
    webhooks: [],
    problems: [],
  });
  expect((await host.run("licks", "fire", "brief")).stdout).toBe("lk-1\n");
  expect(licksIn(await model.request(0))[0]).toContain("Write the brief");
  expect((await host.run("licks", "log")).stdout).toMatch(/lk-1 .* cron:brief +cone +1 +ran/);
  expect(await host.run("licks", "fire", "nope")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Nothing is named"),
  });
  expect((await host.run("stop", "--all")).stderr).toContain("Paused cron:brief");
  expect((await host.run("licks")).stdout).toMatch(/brief +cone +paused/);
});

test("the desktop app stays in the tray while a lick is set up, starts at login, and catches up after sleep", async ({
  user,
  folder,
  scratch,
  model,
}) => {
  test.skip(process.platform !== "linux", "The stand-in models no login items, which Electron keeps elsewhere.");
  await writeFile(join(user.home, "licks/crontab"), "@yearly brief\n");
  const app = startStandIn(folder, user.env, ["--hidden"]);
  try {
    await app.noticed("tray");
    expect(await app.act("countWindows")).toBe(0);
    await app.act("clickInTray", "Open Parlor");
    expect(await app.act("countWindows")).toBe(1);
    await app.act("closeWindow");

    const entry = join(scratch, ".config/autostart/parlor.desktop");
    await app.act("clickInTray", "Start at Login");
    expect(await readFile(entry, "utf8")).toMatch(/^Exec="env" "PARLOR_HOME=.*" "--hidden"$/m);
    expect(await app.act("trayMenu")).toContainEqual({ label: "Start at Login", checked: true });
    await app.act("clickInTray", "Start at Login");
    expect(existsSync(entry)).toBe(false);

    await user.run("licks");
    await app.act("wakeFromSleep", 366 * 24 * 3_600_000);
    expect((await user.run("licks", "log")).stdout).toContain("cron:brief");
    expect(licksIn(await model.request(0))[0]).toContain("closed or asleep");

    await app.act("clickInTray", "Open Parlor");
    await writeFile(join(user.home, "licks/crontab"), "");
    await expect.poll(() => app.act("trayMenu")).toEqual([]);
    void app.act("closeWindow");
    expect((await app.done).code).toBe(0);
  } finally {
    await app.quit();
  }
});
