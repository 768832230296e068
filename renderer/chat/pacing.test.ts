import { expect, onTestFinished, test, vi } from "vitest";
import { paceDrafts } from "./pacing.ts";

test("deltas that arrive while a slow draw is rested from, or the user types, are drawn together, in order and once", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const drawn: string[] = [];
  let typing = false;
  const draw = (pieces) => {
    drawn.push(pieces.map(({ text }) => text).join("|"));
    vi.advanceTimersByTime(10);
  };
  const drafts = paceDrafts(draw, () => typing);
  const add = (text: string) => drafts.add([{ type: "text", text }]);

  for (const text of "abc") add(text);
  expect(drawn).toEqual(["a"]);
  vi.advanceTimersByTime(40);
  add("d");
  drafts.flush();
  vi.runAllTimers();
  typing = true;
  for (const text of "ef") add(text);
  vi.advanceTimersByTime(60);
  add("g");
  vi.runAllTimers();
  expect(drawn).toEqual(["a", "bc", "d", "e", "fg"]);
});
