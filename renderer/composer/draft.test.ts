import { expect, test } from "vitest";
import { committed, refused, unsent } from "./draft.ts";

const message = (text) => ({ requestId: text, text, delivery: "steer" });

test("typing on after Enter is neither sent twice nor dropped", () => {
  const [one, two] = [message("one"), message("two")];
  const draft = { text: "onetwothree", sending: [one, two] };
  expect(unsent(draft)).toBe("three");
  expect(committed(committed(draft, one), two)).toEqual({ text: "three", sending: [] });
});

test("text that replaced a message on its way is left alone when that is committed", () => {
  const sent = message("first");
  expect(committed({ text: "other", sending: [sent] }, sent).text).toBe("other");
});

test("a refused message is in the composer exactly once, beside what was typed since", () => {
  const sent = message("first");
  expect(refused({ text: "first", sending: [sent] }, sent)).toEqual({ text: "first", sending: [] });
  expect(refused({ text: "other", sending: [sent] }, sent)).toEqual({ text: "other\n\nfirst", sending: [] });
});
