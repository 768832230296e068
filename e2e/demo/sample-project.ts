import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { SALES_LOG } from "./stops/programs.ts";

const FILES = {
  "sales.log": SALES_LOG,
  "AGENTS.md": "Prices are whole cents. Check your work with `node --test`.\n",
  "till.mjs": `const SCOOP_CENTS = 250;
const CONE_CENTS = 50;

/** Every third scoop is free. */
export function priceCents({ scoops, cone }) {
  const free = Math.round(scoops / 3);
  return (scoops - free) * SCOOP_CENTS + (cone ? CONE_CENTS : 0);
}
`,
  "till.test.mjs": `import assert from "node:assert/strict";
import { test } from "node:test";
import { priceCents } from "./till.mjs";

test("a cone costs extra", () => assert.equal(priceCents({ scoops: 1, cone: true }), 300));
test("two scoops cost two", () => assert.equal(priceCents({ scoops: 2 }), 500));
test("the third scoop is free", () => assert.equal(priceCents({ scoops: 3 }), 500));
`,
};

/** An ice-cream shop's till, with one failing test. */
export async function writeSampleProject(folder: string): Promise<void> {
  await mkdir(folder);
  for (const [name, content] of Object.entries(FILES)) await writeFile(join(folder, name), content);
}
