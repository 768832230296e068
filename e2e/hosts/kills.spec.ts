import { expect, test } from "@playwright/test";
import { survivesKills } from "../soak/crashes.ts";

test("a scenario that uses everything survives kill -9 at random moments", async () => {
  expect(await survivesKills(Number(process.env.PARLOR_SEED ?? 7))).toBeGreaterThan(0);
});
