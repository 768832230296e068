import * as fc from "fast-check";
import { expect, test } from "vitest";
import { judge } from "./admission.ts";

const rates = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const requests = fc.array(
  fc.record({ inputTokens: fc.nat(200_000), output: fc.nat(128_000), finishes: fc.option(fc.nat(15), { freq: 2 }) }),
  { minLength: 30, maxLength: 120 },
);

test("however requests overlap and however long their replies, they overshoot a budget by less than one of them", () => {
  fc.assert(
    fc.property(fc.nat(3_000_000), requests, (limit, arrivals) => {
      const standing = { scope: { id: "s" }, limits: { tokens: limit }, spent: { tokens: 0 } };
      const out = [];
      let largest = 0;
      function finish(index) {
        for (const { tokens } of out.splice(index, 1)) {
          standing.spent.tokens += tokens;
          largest = Math.max(largest, tokens);
        }
      }
      for (const { inputTokens, output, finishes } of arrivals) {
        if (finishes !== null) finish(finishes);
        const ask = { rates, inputTokens, ceiling: 128_000 };
        const { type, maxOutput } = judge(ask, [standing], out);
        if (type === "wait") expect(out).not.toEqual([]);
        if (type === "admit")
          out.push({ ...ask, scopes: ["s"], ceiling: maxOutput, tokens: inputTokens + Math.min(output, maxOutput) });
      }
      while (out.length > 0) finish(0);
      expect(standing.spent.tokens).toBeLessThanOrEqual(limit + largest);
    }),
    { seed: 7, numRuns: 300 },
  );
});
