import type { Stop } from "../stop.ts";

const runTests = { name: "bash", input: { command: "node --test" } };

export const fixATest: Stop = {
  title: "Fix a failing test",
  steps: [
    {
      thinking: "The test run will say what is broken. The source can be read meanwhile.",
      text: "I'll read the till and run its tests.",
      calls: [
        { name: "grep", input: { pattern: "priceCents" } },
        { name: "read", input: { path: "till.mjs" } },
        runTests,
      ],
    },
    {
      text: "Two scoops are charged as one: `Math.round(2 / 3)` gives a free scoop away early.",
      calls: [
        { name: "edit", input: { path: "till.mjs", edits: [{ oldText: "Math.round", newText: "Math.floor" }] } },
        runTests,
      ],
    },
    {
      text: `Only a whole set of three now earns a free scoop:

\`\`\`js
const free = Math.floor(scoops / 3);
\`\`\`

| Scoops | Before | After |
|-|-|-|
| 2 | $2.50 | $5.00 |
| 3 | $5.00 | $5.00 |

Open the steps above to see the diff and both test runs.`,
    },
  ],
};
