import { expect, test } from "vitest";
import { reopened } from "./chat-state.ts";

const page = (ids, earlier) => ({
  entries: ids.map((id) => ({ id })),
  earlier,
  queue: [],
  activity: null,
  context: { tokens: 0, limit: null },
  compacting: false,
});
const summary = ({ entries, earlier, epoch }) => ({ ids: entries.map(({ id }) => id), earlier, epoch });
const shown = reopened("cone", page([2, 3, 4, 5], 1), null);

test("opening again keeps the earlier pages, and drops what a fork left behind", () => {
  expect(summary(reopened("cone", page([4, 9], 3), shown))).toEqual({ ids: [2, 3, 4, 9], earlier: 1, epoch: 0 });
});

test("after a long absence the chat starts afresh rather than show a hole", () => {
  expect(summary(reopened("cone", page([8, 9], 7), shown))).toEqual({ ids: [8, 9], earlier: 7, epoch: 1 });
});
