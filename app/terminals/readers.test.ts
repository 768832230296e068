import { expect, test, vi } from "vitest";
import { createFakeClock } from "../../e2e/support/fake-clock.ts";
import { createReaders, MAX_LAG_CHARS, STUCK_AFTER_MS } from "./readers.ts";

const FLOOD = "x".repeat(MAX_LAG_CHARS + 1);

async function twoWindows() {
  const clock = createFakeClock();
  const caughtUp = vi.fn();
  const readers = createReaders(clock, () => ["screen"], caughtUp);
  for (const window of [1, 2]) expect(await readers.read(window, false)).toEqual({ isWhole: true, pieces: ["screen"] });
  return { clock, caughtUp, readers };
}

test("each window gets everything once, in order, at its own pace", async () => {
  const { readers } = await twoWindows();
  const waiting = readers.read(1, false);
  readers.add("a");
  expect((await waiting).pieces).toEqual(["a"]);
  const size = { cols: 9, rows: 9 };
  for (const piece of ["b", size, "c"]) readers.add(piece);
  expect((await readers.read(1, false)).pieces).toEqual(["b", size, "c"]);
  expect((await readers.read(2, false)).pieces).toEqual(["ab", size, "c"]);
});

test("the slowest window holds the program until it reads or closes", async () => {
  const { readers, caughtUp } = await twoWindows();
  readers.add(FLOOD);
  await readers.read(1, false);
  expect(readers.anyLags()).toBe(true);
  readers.drop(2);
  expect(readers.anyLags()).toBe(false);
  expect(caughtUp).toHaveBeenCalledTimes(2);
});

test("a stuck window is dropped, nothing is kept for it, and it comes back to the whole screen", async () => {
  const { clock, readers } = await twoWindows();
  readers.add(FLOOD);
  await readers.read(1, false);
  clock.advance(STUCK_AFTER_MS);
  expect(readers.anyLags()).toBe(false);
  readers.add("more");
  expect(await readers.read(1, false)).toEqual({ isWhole: false, pieces: ["more"] });
  expect(await readers.read(2, false)).toEqual({ isWhole: true, pieces: ["screen"] });
});
