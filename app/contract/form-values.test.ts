import { expect, test } from "vitest";
import { findChoices } from "./asking.ts";
import { readField } from "./form-values.ts";

const field = (type, more = {}) => ({
  name: "a",
  label: "A",
  type,
  required: true,
  choices: [],
  multiple: false,
  ...more,
});

test.each([
  ["number", "0", 0],
  ["number", " -2.5 ", -2.5],
  ["number", "  ", undefined],
  ["yes_no", "No", false],
  ["yes_no", true, true],
  ["text", ["one\ntwo "], "one\ntwo"],
])("a %s typed as %j reads as %j", (type, typed, value) => {
  expect(readField(field(type), typed)).toBe(value);
});

test.each([
  ["number", "1,500"],
  ["number", "0x10"],
  ["number", "1e999"],
  ["number", "12345678901234567890"],
  ["date", "2027-13-01"],
  ["date", "4/1/2027"],
  ["yes_no", "maybe"],
  ["text", ["one", "two"]],
])("a %s typed as %j is refused", (type, typed) => {
  expect(() => readField(field(type), typed)).toThrow();
});

test("a choice is named by its text first, and by its number only where no choice is a number", () => {
  expect(findChoices(["Red, dark", "Red", "Dark"], ["red, dark"])).toEqual(["Red, dark"]);
  expect(findChoices(["Mint", "Ube", "Fig"], ["3,mint", "1"])).toEqual(["Mint", "Fig"]);
  expect(findChoices(["2", "4", "8"], ["2"])).toEqual(["2"]);
  expect(findChoices(["2", "4", "8"], ["3"])).toBeUndefined();
  expect(findChoices(["Mint"], ["Mint, please"])).toBeUndefined();
});
