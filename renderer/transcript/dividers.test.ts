import { expect, test } from "vitest";
import { withDividers } from "./dividers.ts";

const user = (day, hour) => ({ kind: "user", at: new Date(2020, 0, day, hour).getTime() });
const reply = (model) => ({ kind: "assistant", model });

test("a new local day and another model are each marked once, above the message where they begin", () => {
  const bodies = [user(6, 0), reply("a/1"), user(6, 23), reply("a/1"), user(7, 0), reply("b/2"), reply("c/3")];
  const entries = [...bodies, user(7, 9), reply("c/3"), user(7, 10), reply("c/3")].map((body, id) => ({ id, ...body }));
  const rows = entries.flatMap(({ id, kind }) => (kind === "user" ? { key: `entry-${id}` } : []));
  expect(withDividers(rows, entries).map(({ key, text }) => text ?? key)).toEqual([
    "entry-0",
    "entry-2",
    expect.stringMatching(/\b7\b.*2020.* · Now b\/2$/),
    "entry-4",
    "Now c/3",
    "entry-7",
    "entry-9",
  ]);
});
