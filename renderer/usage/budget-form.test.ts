import { expect, test } from "vitest";
import { formOf, settingsIn } from "./budget-form.ts";

const dayOf = (day) => settingsIn({ scopes: { day }, licks: {}, prices: {} }).budgets.day;

test("amounts are read as people write them, and an empty one is no limit", () => {
  expect(dayOf({ usd: " $ .50", tokens: "1,000,000", turns: "", ms: "1.5" })).toEqual({
    usd: 0.5,
    tokens: 1_000_000,
    turns: null,
    ms: 90_000,
  });
});

test.each(["1,5", "0,500", "-1", "1e3", ".", "ten"])("%s is refused rather than guessed at", (usd) => {
  expect(() => dayOf({ usd })).toThrow("Each day, dollars");
});

test("a form that is saved unchanged changes nothing, and half a price is refused", () => {
  const budget = { usd: 1234.5, tokens: 2_000_000, turns: 0, ms: 1_000 };
  const budgets = { run: budget, day: budget, licksPerDay: budget, licks: { brief: { usd: 0.001 } } };
  const form = formOf({ budgets, prices: [{ model: "a/b", rates: null }] });
  expect(settingsIn(form)).toEqual({ budgets, prices: { "a/b": null } });
  expect(() => settingsIn({ ...form, prices: { "a/b": { input: "3" } } })).toThrow("both input and output");
});
