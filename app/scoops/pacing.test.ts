import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { createFakeClock } from "../../e2e/support/fake-clock.ts";
import { startRig } from "../../e2e/support/in-process.ts";
import { ProviderError } from "../providers/provider-error.ts";
import { pacing } from "./pacing.ts";

const rateLimit = (retryAfterMs?: number) =>
  new ProviderError("transient", "Slow down.", { isRateLimit: true, retryAfterMs });

function paced(providers = {}) {
  const clock = createFakeClock();
  const feature = pacing({ clock, settings: () => ({ providers }) }, (agent) => agent.startsWith("cone"));
  const open = new Map();

  function request(agent, { model = "a/m", signal = new AbortController().signal } = {}) {
    const proceed = () => {
      open.set(agent, Promise.withResolvers());
      return open.get(agent).promise.finally(() => open.delete(agent));
    };
    return feature.aroundRequest({ run: { agent }, model, signal }, proceed).catch((error) => error);
  }

  async function running() {
    await settle();
    return [...open.keys()];
  }

  async function end(agents, error?) {
    await settle();
    for (const agent of agents) error ? open.get(agent).reject(error) : open.get(agent).resolve({});
    return running();
  }

  return { clock, request, running, end };
}

const scoops = (count) => Array.from({ length: count }, (_, index) => `s${index}`);

test("a whole fan-out runs at once on a healthy provider, and other errors slow nobody", async () => {
  const { request, running, end } = paced();
  for (const agent of [...scoops(64), "cone"]) request(agent);
  expect(await running()).toHaveLength(65);
  await end(scoops(64), new ProviderError("transient", "Overloaded."));
  for (const agent of scoops(64)) request(agent);
  expect(await running()).toHaveLength(65);
});

test("past a provider's limit cones go first, then scoops in order, and other providers do not wait", async () => {
  const { request, running, end } = paced({ a: { maxConcurrent: 1 } });
  for (const agent of ["s0", "s1", "s2", "cone"]) request(agent);
  request("other", { model: "b/a/m" });
  expect(await running()).toEqual(["s0", "other"]);
  expect(await end(["s0", "other"])).toEqual(["cone"]);
  expect(await end(["cone"], new Error("Any failure frees its place."))).toEqual(["s1"]);
  expect(await end(["s1"])).toEqual(["s2"]);
});

test("a request that is stopped while it waits is never sent, and holds no place", async () => {
  const { request, end } = paced({ a: { maxConcurrent: 1 } });
  const stop = new AbortController();
  request("s0");
  const waiting = request("s1", { signal: stop.signal });
  request("s2");
  stop.abort("stopped");
  expect(await waiting).toBe("stopped");
  expect(await request("s3", { signal: stop.signal })).toBe("stopped");
  expect(await end(["s0"])).toEqual(["s2"]);
});

test("after a rate limit everyone waits, resumes at the width that was accepted, and widens again", async () => {
  const { clock, request, running, end } = paced();
  for (const agent of scoops(10)) request(agent);
  const refused = scoops(10).slice(2);
  await end(refused, rateLimit(5_000));
  for (const agent of [...refused, "cone"]) request(agent);
  await end(["s0"]);
  clock.advance(4_999);
  expect(await running()).toEqual(["s1"]);
  clock.advance(1);
  expect(await running()).toEqual(["s1", "cone"]);
  expect(await end(["s1", "cone"])).toEqual(["s2", "s3", "s4"]);
  clock.advance(60_000);
  expect(await end(["s2"])).toHaveLength(7);
});

test("a pause doubles with each refusal in a row, and not with each request refused together", async () => {
  const { clock, request, running, end } = paced();
  for (const agent of scoops(10)) request(agent);
  let sent = scoops(10);
  for (const pauseMs of [500, 1_000, 2_000]) {
    await end(sent, rateLimit());
    request("s0");
    clock.advance(pauseMs - 1);
    expect(await running()).toEqual([]);
    clock.advance(1);
    sent = await running();
    expect(sent).toEqual(["s0"]);
  }
});

test("nobody waits over a minute, whatever the provider asks or the clock does", async () => {
  const { clock, request, running, end } = paced();
  request("s0");
  await end(["s0"], rateLimit(3_600_000));
  clock.jump(-3_600_000);
  request("cone");
  clock.advance(60_000);
  expect(await running()).toEqual(["cone"]);
});

test("one cone's 429 holds another cone's request back, and Stop still works there", async () => {
  const rig = await startRig({ respond: () => ({ text: "Done." }) });
  rig.model.script({ error: { status: 429, type: "rate_limit_error", headers: { "retry-after": "30" } } });
  const first = await rig.send("Go");
  await rig.event((event) => event.type === "retry" && event.retry);
  await rig.call("cones.create", { name: "Second" });
  const held = await rig.send("Go too", { to: "Second" });
  await rig.send("And elsewhere", { to: (await elsewhere(rig)).id }).then(rig.outcome);
  await rig.call("agent.stop", { to: "Second" });

  expect((await rig.outcome(held)).outcome).toBe("stopped");
  expect(rig.model.requests.map(({ api }) => api)).toEqual(["anthropic", "openai-chat"]);
  rig.clock.advance(30_000);
  expect((await rig.outcome(first)).answer).toBe("Done.");
});

async function elsewhere(rig) {
  const cone = await rig.call("cones.create", { name: "Third" });
  await rig.call("agent.configure", { to: cone.id, model: "chat/qwen3" });
  return cone;
}
