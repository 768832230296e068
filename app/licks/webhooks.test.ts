import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forever, startRig } from "../../e2e/support/in-process.ts";
import { configure, loggedEvents, nextLick, runEnds } from "../../e2e/support/licks.ts";

const SECRET = "correct-horse-7-battery";
const post = (url, body = "{}", headers = {}) => fetch(url, { method: "POST", body, headers });
const statusOf = async (...request) => (await post(...request)).status;
const fates = async (rig) => (await loggedEvents(rig)).map(({ fate }) => fate);

async function hooked(definition = {}, options = {}) {
  const rig = await startRig(options);
  const { webhooks } = await configure(rig, "webhooks/ci.json", { message: "Look", ...definition });
  return { rig, url: webhooks[0].url };
}

test("the body is the headers without credentials, a blank line and the payload", async () => {
  const { rig, url } = await hooked();
  const headers = { Authorization: "a1", Cookie: "a2", "X-Api-Key": "a3", "X-Gitlab-Token": "a4", "X-Event": "push" };
  expect(await statusOf(`${url}?from=ci`, "héllo </lick>", headers)).toBe(202);
  const { line, body } = await nextLick(rig);
  expect(line).toBe("Look");
  expect(body).toMatch(/^x-event: push$[\s\S]*\n\nhéllo <\/lick>$/m);
  expect(body).not.toMatch(/: a\d/);
});

test("a wrong address, method, signature or size makes no lick", async () => {
  const { rig, url } = await hooked({ secret: SECRET });
  const signed = (body) => ({
    "X-Hub-Signature-256": `sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`,
  });
  const [most, tooMuch] = ["x".repeat(1024 ** 2), "x".repeat(1024 ** 2 + 1)];
  expect(await statusOf(url.slice(0, -1), "a", signed("a"))).toBe(404);
  expect((await fetch(url)).status).toBe(405);
  expect(await statusOf(url, "a")).toBe(401);
  expect(await statusOf(url, "a", signed("b"))).toBe(401);
  expect(await statusOf(url, tooMuch, signed(tooMuch))).toBe(413);
  expect(await loggedEvents(rig)).toMatchObject(Array(3).fill({ fate: "refused", replayable: false }));

  expect(await statusOf(url, most, signed(most))).toBe(202);
  const { body } = await nextLick(rig);
  const path = /The whole is in (\S+) /.exec(body)[1];
  expect(body.indexOf("\n[Cut")).toBe(20_000);
  expect(readFileSync(path, "utf8").endsWith(`\n\n${most}`)).toBe(true);
  await runEnds(rig);
  rig.model.script({ calls: [{ name: "grep", input: { pattern: "^content-length", path } }] });
  await rig.ask("Read it");
  expect(rig.model.requests.at(-1).messages.at(-1).text).toContain("1048576");
});

test.each(["X-GitHub-Delivery", "Idempotency-Key", "webhook-id"])("%s removes repeats", async (header) => {
  const { rig, url } = await hooked();
  const statuses = await Promise.all([1, 2, 3].map(() => statusOf(url, "{}", { [header]: "same" })));
  expect(statuses).toEqual([202, 202, 202]);
  expect(await fates(rig)).toEqual(["ran", "repeat", "repeat"]);
});

test("past 1,000 waiting, the sender is told to come back, and is then accepted", async () => {
  const { rig, url } = await hooked({}, { respond: () => ({ hold: forever() }) });
  await post(url);
  await rig.model.request(0);
  const { outbox, channels } = rig.parlor().licks;
  const waiting = { agent: "cone", source: "ci", title: "", line: "Look" };
  outbox.transaction(() => Array.from({ length: 999 }, () => channels.webhook.raise(waiting)));
  expect(await statusOf(url, "{}", { "webhook-id": "last" })).toBe(202);
  const refused = await post(url, "{}", { "webhook-id": "late" });
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "60"]);
  expect(await statusOf(url, "{}", { "webhook-id": "last" })).toBe(202);
  await rig.call("agent.stop", {});
  await rig.send("Go on");
  await rig.model.request(1);
  expect(await (await post(url, "{}", { "webhook-id": "late" })).json()).toMatchObject({ repeat: false });
});

test("a paused webhook refuses, and the log can replay what it refused", async () => {
  const { rig, url } = await hooked();
  await rig.call("licks.pause", { name: "ci" });
  expect(await statusOf(url, "kept")).toBe(503);
  await rig.call("licks.replay", { id: "lk-1" });
  expect((await nextLick(rig)).body).toMatch(/kept$/);
});

test("the address outlasts edits and restarts, and the listener lasts only as long as a webhook", async () => {
  const { rig, url } = await hooked();
  await configure(rig, "webhooks/ci.json", "{");
  await rig.restart(() => rig.clock.jump(600_000));
  const { webhooks } = await configure(rig, "webhooks/ci.json", { message: "Other" });
  expect(new URL(webhooks[0].url).pathname).toBe(new URL(url).pathname);
  const listeners = () => process.getActiveResourcesInfo().filter((kind) => kind === "TCPServerWrap").length;
  const before = listeners();
  rmSync(join(rig.home.licks, "webhooks/ci.json"));
  await rig.call("licks.list", {});
  await expect.poll(listeners).toBe(before - 1);
});

test("a port that is taken is a problem until it is free", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  const { port } = other.address();
  const { rig, url } = await hooked({}, { settings: { webhookPort: port } });
  expect(url).toBeNull();
  expect((await rig.call("host.open", {})).problems).toEqual([
    expect.stringContaining(`port ${port}: another program`),
  ]);
  await once(other.close(), "close");
  rig.clock.advance(30_000);
  await rig.event(({ problems }) => problems?.length === 0);
  expect(await statusOf((await rig.call("licks.list", {})).webhooks[0].url)).toBe(202);
});

test("neither the address nor the secret reaches the model, the log or an export", async () => {
  const { rig, url } = await hooked();
  await configure(rig, "webhooks/signed.json", { secret: SECRET });
  rig.model.script({ calls: [{ name: "read", input: { path: join(rig.home.licks, "webhooks/signed.json") } }] });
  await post(url, JSON.stringify({ hook: { url } }), { Referer: url });
  await runEnds(rig);
  const told = [rig.model.requests.at(-1).raw, JSON.stringify([await rig.entries(), await loggedEvents(rig)])].join();
  expect(told).toContain("/hooks/ci/[masked");
  for (const hidden of [url.split("/").at(-1), SECRET]) expect(told).not.toContain(hidden);
});
