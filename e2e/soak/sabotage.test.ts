import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/folders.ts";
import { SABOTAGES } from "./sabotage.ts";

// The soak is seldom run, so a change to the engine would otherwise break it unnoticed.
test.each(Object.entries(SABOTAGES))("the engine has the one line that this breaks: %s", (_, [file, sound]) => {
  expect(readFileSync(join(ROOT, "app", file), "utf8").split(sound)).toHaveLength(2);
});
