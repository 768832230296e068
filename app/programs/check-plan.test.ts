import { expect, test } from "vitest";
import { checkPlan } from "./check-plan.ts";
import { EXAMPLE } from "./plan.ts";

const check = (steps) => checkPlan(steps, ["log"]);
const stepsOf = (steps) => {
  const checked = check(steps);
  expect(checked.problems).toEqual([]);
  return [...checked.steps.values()];
};
const map = { op: "map", from: "log", prompt: "Find" };

test("the example that models are shown is a plan, and gets its names, sources and answer", () => {
  expect(stepsOf(JSON.parse(EXAMPLE).steps)).toMatchObject([
    { op: "map", name: "map", from: ["log"] },
    { op: "reduce", name: "reduce", from: ["map"] },
    { op: "answer", from: ["reduce"] },
  ]);
});

test("a plan as a small model writes it is understood", () => {
  const blanks = { name: "", pattern: null, context: 0, scoop: false, schema: {} };
  const written = [
    { op: " Stat", from: "log" },
    { ...blanks, op: "CHUNK", maxChars: "2000" },
    { op: "select", pieces: [1, 3] },
    { ...blanks, op: "map", prompt: "Find", schema: { type: "array" }, scoop: "false" },
  ];
  expect(stepsOf(JSON.stringify(written))).toEqual([
    { op: "stat", name: "stat", from: ["log"] },
    { op: "chunk", name: "chunk", from: ["log"], maxChars: 2000 },
    { op: "select", name: "select", from: ["chunk"], pieces: "1,3" },
    { op: "map", name: "map", from: ["select"], prompt: "Find", schema: '{"type":"array"}', scoop: false },
    { op: "answer", name: "answer", from: ["stat", "map"] },
  ]);
  expect(stepsOf(map)).toHaveLength(2);
});

test.each([
  [undefined, 'Make "steps" a list'],
  ["[{", 'Make "steps" a list'],
  [Array(101).fill(map), "1 to 100 steps"],
  [
    [
      { ...map, op: "filter" },
      { op: "reduce", prompt: "Merge" },
    ],
    '"op" is one of chunk, grep',
  ],
  [[{ op: "map", prompt: "Find" }], 'add "from", one of: log'],
  [
    [
      { ...map, from: "app.log" },
      { op: "reduce", prompt: "Merge" },
    ],
    "Use one of: log; or env_load",
  ],
  [
    [
      { ...map, from: "parts" },
      { op: "chunk", from: "log", name: "parts" },
    ],
    "Move that step before",
  ],
  [[{ ...map, name: "log" }], 'Choose another "name"'],
  [[{ ...map, name: "a,b" }], "without commas"],
  [[{ ...map, from: ["log", "log"] }], 'name one thing in "from"'],
  [[{ op: "map", from: "log" }], 'add "prompt"'],
  [[{ ...map, instruction: "Find" }], "map takes from, name, prompt"],
  [[{ op: "select", from: "log", pieces: "0-3" }], "piece numbers from 1"],
  [[{ op: "chunk", from: "log", maxChars: 5 }], "at least 500"],
  [[{ op: "reduce", from: "log", prompt: "Merge" }], "Put a map before it"],
  [[map, { op: "chunk" }], "the results of a map, and chunk reads"],
  [[map, { op: "answer" }, { op: "stat" }], "Move it to the end"],
  [[map, { ...map, name: "other" }, { op: "answer" }], 'nothing reads "map"'],
])("one mistake is one problem, which says what to do (%#)", (steps, remedy) => {
  expect(check(steps).problems).toEqual([expect.stringContaining(remedy)]);
});
