import { expect, test } from "vitest";
import { draftRows } from "./reply-rows.ts";
import { entryRows, streamedKey } from "./rows.ts";

const user = { kind: "user", text: "Hi" };
const reply = (...blocks) => ({ kind: "assistant", blocks });
const text = { type: "text", text: "Words" };
const thinking = { type: "thinking", text: "Hm" };
const call = { type: "call", name: "read", input: null };
const result = { kind: "result", call: "2.1" };
const end = (outcome) => ({ kind: "end", outcome, failure: outcome === "failed" ? {} : undefined });

function rows(bodies, layout = {}) {
  const entries = bodies.map((body, index) => ({ id: index + 1, run: 1, ...body }));
  return entryRows(entries, { streamed: [], opened: new Set(), foldThrough: Infinity, ...layout });
}
const types = (...args) =>
  rows(...args)
    .map((row) => row.type)
    .join(" ");

const work = [user, reply(text, call), result];

test("a finished turn keeps its messages, notices and answer, and opens to the rest", () => {
  const turn = [...work, user, { kind: "notice", run: null }, reply(thinking, text), end("done")];
  expect(types(turn)).toBe("user fold user notice text");
  expect(types(turn, { opened: new Set(["fold-7"]) })).toBe("user fold text call user notice thinking text");
});

test("a turn without steps, or one that is being read, is not folded", () => {
  expect(types([user, reply(thinking, text), end("done")])).toBe("user thinking text");
  expect(types([...work, end("done")], { foldThrough: 3 })).toBe("user text call");
});

test("a failed turn shows its steps until it is retried to the end or left behind", () => {
  expect(types([...work, end("failed")])).toBe("user text call failure");
  expect(rows([...work, end("failed")], { liveRun: 1 }).at(-1)).toMatchObject({ type: "failure", newest: false });
  expect(types([...work, end("failed"), reply(text), end("done")])).toBe("user fold text");
  expect(types([...work, end("failed"), { ...user, run: 2 }])).toBe("user fold failure user");
});

test("a draft and its entry have the same keys, though the entry has an empty block more", () => {
  const draft = draftRows([text, { type: "call", text: "read" }], streamedKey(0));
  const entry = rows([reply({ type: "thinking", text: "" }, text, call)], { streamed: [1] });
  expect(entry.map((row) => row.key)).toEqual(draft.map((row) => row.key));
});

test("an approval that expired unanswered stays in view when its turn folds", () => {
  const settled = (by) => ({ kind: "settled", call: "2.1", question: { kind: "approval" }, answer: { by } });
  const turn = (by) => [user, reply(text, call), settled(by), result, reply(text), end("done")];
  expect([types(turn("expiry")), types(turn("user"))]).toEqual(["user fold settled text", "user fold text"]);
});
