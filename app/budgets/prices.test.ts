import { waitForUpdate } from "@pydantic/genai-prices";
import { expect, test, vi } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { editSettings, MODEL, totalUsd } from "../../e2e/support/spending.ts";
import { costInWords, dollars } from "../contract/usage.ts";
import { lookUp } from "./price-catalog.ts";
import { HIGHEST_RATES } from "./prices.ts";

// The scripted model is on loopback, and has to pass for a remote one in a test below.
const where = vi.hoisted(() => ({ remote: false }));
vi.mock("../providers/address.ts", async (original) => {
  const address = await original();
  return { ...address, isLoopback: (url) => !where.remote && address.isLoopback(url) };
});

test("the highest rates are the catalog's", async () => {
  const all = (await waitForUpdate()).flatMap(({ models }) =>
    models.flatMap(({ prices }) => (Array.isArray(prices) ? prices.map((one) => one.prices) : prices)),
  );
  const highest = (kind) =>
    Math.max(...all.flatMap(({ [`${kind}_mtok`]: price = 0 }) => price.tiers?.map((tier) => tier.price) ?? price));
  expect(HIGHEST_RATES).toEqual({
    input: highest("input"),
    output: highest("output"),
    cacheRead: highest("cache_read"),
    cacheWrite: Math.max(highest("cache_write"), highest("input")),
  });
});

test("a price comes from the provider's address or exact name, never from a model's id alone", () => {
  const priced = (name, baseUrl) => lookUp(name, baseUrl, "claude-haiku-4-5", 0).price !== null;
  expect(priced("work", "https://api.anthropic.com")).toBe(true);
  expect(priced("anthropic", "http://127.0.0.1:4000")).toBe(true);
  expect(priced("my-anthropic-box", "http://127.0.0.1:4000")).toBe(false);
});

test("cache reads, cache writes and the dearer tier of a long prompt are each priced", async () => {
  const rig = await startRig({ settings: { model: "anthropic/claude-haiku-5-5" } });
  rig.model.script({ text: "A", usage: { input: 100_000, cacheRead: 70_000, cacheWrite: 20_000, output: 2_000 } });
  await rig.ask("Short");
  const short = (10_000 * 0.1 + 70_000 * 0.01 + 20_000 * 0.125 + 2_000 * 0.5) / 1e6;
  expect(await totalUsd(rig)).toBeCloseTo(short, 9);
  rig.model.script({ text: "B", usage: { input: 100_001, output: 2_000 } });
  await rig.ask("Long");
  expect(await totalUsd(rig)).toBeCloseTo(short + (100_001 * 0.5 + 2_000 * 2.5) / 1e6, 9);
});

test("the settings override the catalog, and a new price changes nothing already spent", async () => {
  const model = "anthropic/claude-haiku-4-5";
  const rig = await startRig({
    settings: { model },
    respond: () => ({ text: "A", usage: { input: 1_000, output: 0 } }),
  });
  await rig.ask("One");
  await rig.restart(() => editSettings(rig, { models: { [model]: { usdPerMillion: { input: 100, output: 0 } } } }));
  await rig.ask("Two");
  expect(await totalUsd(rig)).toBeCloseTo(0.001 + 0.1, 9);
});

test("a budget that only the real price fits is not judged at the highest", async () => {
  const rig = await startRig({ settings: { model: "anthropic/claude-haiku-4-5", budgets: { run: { usd: 0.1 } } } });
  expect((await rig.ask("Go")).outcome).toBe("done");
  expect(rig.model.requests[0].body.max_tokens).toBeGreaterThan(15_000);
  expect(rig.model.requests[0].body.max_tokens).toBeLessThan(20_000);
});

test("an unpriced remote model has only an estimate, as budgets charge it the highest price and say so", async ({
  onTestFinished,
}) => {
  where.remote = true;
  onTestFinished(() => {
    where.remote = false;
  });
  const model = "anthropic/claude-sundae-1";
  const rig = await startRig({ settings: { model, budgets: { day: { usd: 3 } } } });
  rig.model.script({ text: "A", usage: { input: 16_000, output: 1_000 } });
  await rig.ask("One");
  expect(await rig.call("usage.cost", {})).toMatchObject({ totalUsd: null, agents: [{ usd: null, unpriced: 1 }] });
  const { total } = await rig.call("usage.report", { days: 1 });
  const shown = [total, (await rig.entries()).at(-1).cost, (await rig.call("host.open", {})).spend.cone];
  expect(shown.map(costInWords)).toEqual(Array(3).fill("est. $3.00"));
  expect((await rig.entries()).find(({ kind }) => kind === "notice").text).toContain("catalog's highest");
  const { failure } = await rig.ask("Two");
  expect(failure.message).toContain("$3.00 of $3.00");
  expect(failure.detail).toContain(`The price of ${model} is unknown`);
});

test("a new version of a listed model is charged the highest price of its line", async ({ onTestFinished }) => {
  where.remote = true;
  onTestFinished(() => {
    where.remote = false;
  });
  const rig = await startRig({ settings: { model: "anthropic/claude-opus-9-9" } });
  await rig.ask("One");
  expect((await rig.call("usage.cost", {})).totalUsd).toBeNull();
  expect((await rig.entries()).find(({ kind }) => kind === "notice").text).toContain(
    "for its line: $15 for a million input",
  );
});

test("an unpriced model on loopback is free, unless it is a commercial one behind a proxy, whose cost is unknown", async () => {
  const rig = await startRig({ settings: { model: "chat/qwen3", budgets: { day: { usd: 0 } } } });
  await rig.ask("One");
  expect(await totalUsd(rig)).toBe(0);
  await rig.call("agent.configure", { model: MODEL });
  expect((await rig.ask("Two")).outcome).toBe("done");
  expect(await totalUsd(rig)).toBeNull();
});

test("small sums keep their digits, and an unknown one never reads as zero", () => {
  expect([0, 0.00042, 0.05, 0.0999, 1.5, 1234.567].map(dollars)).toEqual([
    "$0.00",
    "$0.00042",
    "$0.05",
    "$0.10",
    "$1.50",
    "$1,234.57",
  ]);
  expect(costInWords({ usd: 0, assumedUsd: 0, requests: 2, unpriced: 1 })).toBe("unknown");
  expect(costInWords({ usd: 2, assumedUsd: 0, requests: 2, unpriced: 1 })).toBe("$2.00 + unknown");
  expect(costInWords({ usd: 2, assumedUsd: 1, requests: 2, unpriced: 1 })).toBe("est. $3.00");
});
