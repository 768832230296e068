import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "../support/fixtures.ts";

test.skip(process.platform !== "linux", "It needs prlimit.");

/** The host's writes fail as on a full disk, which a test cannot fill without being root. */
const limitFiles = (host, bytes) => execFileSync("prlimit", [`--pid=${host.child.pid}`, `--fsize=${bytes}:`]);

test("a disk that takes no more stops work with a sentence, and work goes on when it does", async ({
  user,
  model,
  folder,
}) => {
  const host = user.spawn("serve");
  await host.printed(/^http/);
  model.script(() => {
    limitFiles(host, 0);
    return { calls: [{ name: "bash", input: { command: "echo ran >> log" } }] };
  });

  const stuck = await user.run("send", "--request-id", "a", "Go");
  expect(stuck).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("disk is full") });
  expect(await user.run("send", "More")).toMatchObject({ code: 1, stderr: expect.stringContaining("disk is full") });
  expect(model.requests).toHaveLength(1);

  limitFiles(host, "unlimited");
  await model.request(1);
  expect(await user.run("send", "--request-id", "a", "Go")).toMatchObject({ code: 0, stdout: "Done.\n" });
  expect(readFileSync(join(folder, "log"), "utf8")).toBe("ran\n");
  const db = new Database(join(user.home, "private/parlor.db"), { readonly: true });
  expect(db.pragma("integrity_check", { simple: true })).toBe("ok");
  db.close();
});

test("a Stop on a full disk takes back what was queued once there is room", async ({ user, model }) => {
  const host = user.spawn("serve");
  await host.printed(/^http/);
  model.script({ hold: new Promise(() => {}) });
  await user.run("send", "--no-wait", "Go");
  const request = await model.request(0);
  const queue = ["send", "--follow-up", "--request-id", "b"];
  await user.run(...queue, "--no-wait", "Queued");

  limitFiles(host, 0);
  expect(await user.run("stop")).toMatchObject({ code: 1, stderr: expect.stringContaining("disk is full") });
  await request.closed;
  limitFiles(host, "unlimited");
  expect(await user.run(...queue, "Queued")).toMatchObject({ code: 130, stderr: expect.stringContaining("withdrawn") });
  expect(model.requests).toHaveLength(1);
});
