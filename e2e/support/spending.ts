import { readFileSync, writeFileSync } from "node:fs";
import type { Failure } from "../../app/contract/entries.ts";
import type { SeenRequest } from "../scripted-model/index.ts";
import { type Rig, type RigOptions, startRig } from "./in-process.ts";

export const MODEL = "anthropic/claude-opus-5-6";

/** A rig whose model's input is free and whose output costs a dollar for 10,000 tokens, so that sums are round. */
export function startPricedRig({ settings, ...options }: RigOptions = {}): Promise<Rig> {
  const models = { [MODEL]: { usdPerMillion: { input: 0, output: 100 } } };
  return startRig({ ...options, settings: { models, ...settings } });
}

/** A model that never finishes, and spends this much on each round unless it is capped lower. */
export const spending =
  (usd: number) =>
  ({ body }: SeenRequest) => ({
    calls: [{ name: "find", input: { glob: "*" } }],
    usage: { output: Math.min(usd * 10_000, Number(body.max_tokens)) },
  });

export async function totalUsd(rig: Rig): Promise<number | null> {
  return (await rig.call("usage.cost", { all: true })).totalUsd;
}

export async function failureAfter(rig: Rig, call: "agent.retry" | "budgets.raise"): Promise<Failure | undefined> {
  return (await rig.outcome((await rig.call(call, {})).input)).failure;
}

/** As a person would, in an editor. */
export function editSettings(rig: Rig, change: object): void {
  const settings = JSON.parse(readFileSync(rig.home.settings, "utf8"));
  writeFileSync(rig.home.settings, JSON.stringify({ ...settings, ...change }));
}
