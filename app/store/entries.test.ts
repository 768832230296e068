import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openStore } from "./store.ts";
import { openTables } from "./tables.ts";

test("seeking along a branch agrees with walking it, however the tree has forked", () => {
  const step = fc.record({
    back: fc.oneof({ arbitrary: fc.constant(0), weight: 8 }, fc.nat(20)),
    agenda: fc.boolean(),
  });
  const property = fc.property(
    fc.array(step, { minLength: 1, maxLength: 200, size: "max" }),
    fc.nat(200),
    (steps, target) => {
      const store = openStore({ file: ":memory:", onEffectError() {} });
      store.sql("INSERT INTO agents (id, name, folder, thinking, createdAt) VALUES ('a', 'A', '/', 'off', 0)").run();
      const { entries } = openTables(store);
      for (const [newest, { back, agenda }] of steps.entries())
        entries.insert(
          { agent: "a", parent: newest > back ? newest - back : null, run: null, at: 0, estimate: 0, tokens: 0 },
          agenda ? { kind: "agenda", goal: null, todos: [] } : { kind: "notice", text: "" },
        );

      const head = steps.length;
      const branch = entries.walkBack(head);
      expect(entries.newestThrough(head, target)).toBe(branch.find(({ id }) => id <= target)?.id ?? null);
      expect(entries.walkForward(head, target, 5)).toEqual(
        branch
          .toReversed()
          .filter(({ id }) => id > target)
          .slice(0, 5),
      );
      expect(entries.agendaAt(head)).toBe(branch.find(({ kind }) => kind === "agenda")?.id ?? null);
      store.close();
    },
  );
  fc.assert(property, { seed: 7, numRuns: 40 });
});
