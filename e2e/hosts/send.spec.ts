import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { connectToHost } from "../../app/cli/connect.ts";
import { MAX_SLOT_BYTES } from "../../app/contract/slots.ts";
import { PARLOR_BIN } from "../../scripts/folders.ts";
import { expect, test } from "../support/fixtures.ts";

const never = new Promise(() => {});

/** Resolves once a command that was just started has committed its message. */
async function queued(host, count) {
  const connection = await connectToHost(host.env);
  await expect.poll(async () => (await connection.call("chat.open", { to: "cone" })).queue.length).toBe(count);
  connection.close();
}

test("send prints the answer and nothing else, and refuses a command of the window", async ({ host, model }) => {
  model.script({ text: "Looking.", calls: [{ name: "find", input: { glob: "*" } }] }, { text: "It is empty." });
  expect(await host.run("send", "What", "is here?")).toEqual({ code: 0, stdout: "It is empty.\n", stderr: "" });
  expect(model.requests[0].messages.at(-1).text).toContain("What is here?");

  expect(await host.run("send", "/Clear")).toMatchObject({ code: 2, stderr: expect.stringContaining("`parlor new`") });
  await host.run("send", " /new");
  expect(model.requests.slice(2).map(({ messages }) => messages.at(-1).text.trim())).toEqual(["/new"]);
});

test("stdin saved on Windows arrives as if it had been typed, and one over 2 GB is refused", async ({
  host,
  scratch,
}) => {
  const piped = host.spawn("send", "-");
  piped.child.stdin.end("\uFEFFone\r\ntwo 🍦\r\n");
  expect((await piped.done).code).toBe(0);
  expect((await host.run("export", "--json")).stdout).toContain(JSON.stringify("one\ntwo 🍦"));

  await using huge = await open(join(scratch, "huge"), "w+");
  await huge.truncate(MAX_SLOT_BYTES + 1);
  const refused = spawnSync(process.execPath, [PARLOR_BIN, "send", "-"], { env: host.env, stdio: [huge.fd] });
  expect([refused.status, String(refused.stderr)]).toEqual([1, expect.stringContaining("limit of 2 GB")]);
});

test("Ctrl-C only detaches, and the same request id joins the same run", async ({ host, model }) => {
  const release = Promise.withResolvers();
  model.script({ text: "Finished.", hold: release.promise });
  const first = host.spawn("send", "--request-id", "a", "Work.");
  await model.request(0);
  first.child.kill("SIGINT");
  expect(await first.done).toMatchObject({ code: 130, stdout: "" });

  release.resolve();
  expect(await host.run("send", "--request-id", "a", "Work.")).toMatchObject({ code: 0, stdout: "Finished.\n" });
  expect((await host.run("send", "--request-id", "a", "Other work.")).code).toBe(1);
  expect(model.requests).toHaveLength(1);
});

test("when the host dies, send names the request id that joins the resumed run", async ({ host, model }) => {
  model.script({ hold: never }, { text: "Resumed." });
  const sending = host.spawn("send", "Work.");
  await model.request(0);
  await host.kill();
  const { code, stderr } = await sending.done;
  expect(code).toBe(1);

  await host.start();
  const [, id] = /--request-id (\S+)/.exec(stderr);
  expect((await host.run("send", "--request-id", id, "Work.")).stdout).toBe("Resumed.\n");
});

test("stop prints what it withdrew, and the waiting commands exit 130", async ({ host, model }) => {
  model.script({ text: "Half", hold: never });
  const running = host.spawn("send", "Work.");
  await model.request(0);
  expect(await host.run("send", "--no-wait", "A steer.")).toMatchObject({ code: 0, stdout: "" });
  const waiting = host.spawn("send", "--follow-up", "A follow-up.");
  await queued(host, 2);

  expect(await host.run("stop")).toMatchObject({ code: 0, stdout: "A steer.\n\nA follow-up.\n" });
  expect(await running.done).toEqual({ code: 130, stdout: "", stderr: "The run was stopped.\n" });
  expect(await waiting.done).toMatchObject({ code: 130, stdout: "", stderr: expect.stringContaining("withdrawn") });
  expect(await host.run("stop")).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("a failure exits 1 with the provider's words, holds what was queued, and retry mends it", async ({
  host,
  model,
}) => {
  const failure = Promise.withResolvers();
  model.script(() => failure.promise, { text: "Mended." });
  const failing = host.spawn("send", "Work.");
  await model.request(0);
  const held = host.spawn("send", "--follow-up", "Then this.");
  await queued(host, 1);
  failure.resolve({ error: { status: 401, type: "authentication_error", message: "That key is revoked." } });

  expect(await failing.done).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/^.+\n.*revoked/) });
  expect(await held.done).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("queued behind") });
  expect(await host.run("retry")).toEqual({ code: 0, stdout: "Mended.\n", stderr: "" });
});

test("a reply cut for length is printed as it fails, and a refused one is not", async ({ host, model }) => {
  model.script({ text: "The first half", stop: "length" }, { text: "Well", stop: "refusal" });
  expect(await host.run("send", "Write.")).toMatchObject({ code: 1, stdout: "The first half\n" });
  expect(await host.run("send", "Again.")).toMatchObject({ code: 1, stdout: "" });
});

test("a model's escapes reach a pipe unchanged, and never a terminal", async ({ host, model }) => {
  const text = "a\u001b]0;title\u0007\u009b2J\rb\tc\r\nd";
  model.script({ text }, { text });
  expect((await host.run("send", "Go.")).stdout).toBe(`${text}\n`);
  host.env.NODE_OPTIONS = "--import data:text/javascript,process.stdout.isTTY=true";
  expect((await host.run("send", "Go.")).stdout).toBe("a␛]0;title␇�2J␍b\tc\r\nd\n");
});

test("a long answer reaches a slow reader whole, and a reader that leaves is no error", async ({ host, model }) => {
  const text = "0123456789".repeat(100_000);
  model.script({ text });
  expect((await host.run("send", "Go.")).stdout.length).toBe(text.length + 1);
  const exporting = host.spawn("export");
  exporting.child.stdout.destroy();
  expect(await exporting.done).toMatchObject({ code: 0, stderr: "" });
});

test("send names a mistake in settings.json, which no window is there to show", async ({ user }) => {
  mkdirSync(user.home);
  writeFileSync(join(user.home, "settings.json"), '{ "budget": {} }');
  await user.spawn("serve").printed(/^http/);
  expect(await user.run("send", "Go.")).toEqual({
    code: 0,
    stdout: "Done.\n",
    stderr: expect.stringMatching(/^settings.json, line 1: .*"budget"/),
  });
});

test("a follow-up waits behind a task that its budget stopped, so that it can still be raised", async ({
  user,
  model,
}) => {
  mkdirSync(user.home);
  writeFileSync(join(user.home, "settings.json"), '{ "budgets": { "run": { "turns": 1 } } }');
  await user.spawn("serve").printed(/^http/);
  const reply = Promise.withResolvers();
  model.script(() => reply.promise, { text: "First." }, { text: "Second." });
  const first = user.run("send", "Work.");
  await model.request(0);
  const followUp = ["send", "--follow-up", "--request-id", "b", "Then this."];
  await user.run(...followUp, "--no-wait");
  reply.resolve({ calls: [{ name: "find", input: { glob: "*" } }] });

  expect(await first).toMatchObject({ code: 1, stderr: expect.stringContaining("retry --raise") });
  expect(await user.run("retry", "--raise")).toMatchObject({ code: 0, stdout: "First.\n" });
  expect(await user.run(...followUp)).toMatchObject({ code: 0, stdout: "Second.\n" });
});
