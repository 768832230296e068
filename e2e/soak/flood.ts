// Raises far more licks than the log keeps, and compares the last of them with the first. Linux only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import Database from "better-sqlite3";
import { connectToHost } from "../../app/cli/connect.ts";
import { MAX_LOGGED_EVENTS, PRUNE_EVERY } from "../../app/licks/event-log.ts";
import { startParlor } from "../support/command.ts";
import { BUSY_SETTINGS } from "./busy-script.ts";
import { megabytesOf } from "./processes.ts";
import { startBuiltParlor } from "./victim.ts";

const LICKS = 100_000;
const STRETCH = 5_000;
const AT_ONCE = 50;
const THINKING_MS = 1_000;
/** Memory is compared with what it was after this many stretches, which warm the host up. */
const WARM_STRETCHES = 4;
const LEEWAY_MEGABYTES = 20;

const mainThreadMs = (pid: number | undefined) =>
  Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;

/** Returns a sentence with the figures, or throws if anything was left behind. */
export async function flood(): Promise<string> {
  await using parlor = await startBuiltParlor(() => delay(THINKING_MS, { text: "Noted." }), BUSY_SETTINGS);
  const { pid } = await parlor.start();
  const { call, close } = await connectToHost(parlor.env);
  await call("host.open", {});
  await call("licks.saveSchedule", { name: "brief", schedule: "@yearly", message: "Write the brief." });

  async function cpuMsOf(work: () => Promise<unknown>): Promise<number> {
    const before = mainThreadMs(pid);
    await work();
    return Math.round(mainThreadMs(pid) - before);
  }

  async function raiseStretch(): Promise<void> {
    for (let raised = 0; raised < STRETCH; raised += AT_ONCE)
      await Promise.all(Array.from({ length: AT_ONCE }, () => call("licks.fire", { name: "brief" })));
  }

  const stretches = [];
  while (stretches.length < LICKS / STRETCH) {
    stretches.push({
      raisingMs: await cpuMsOf(raiseStretch),
      listingMs: await cpuMsOf(() => call("licks.log", { limit: MAX_LOGGED_EVENTS })),
      megabytes: Math.round(megabytesOf(pid)),
    });
  }
  close();
  const { stdout } = await startParlor(["licks", "log"], parlor.folder, parlor.env).done;
  assert.ok(stdout.includes(`lk-${LICKS}`), "The newest is listed.");
  const database = new Database(parlor.home.database, { readonly: true });
  const rows = database.prepare<[], number>("SELECT count(*) FROM licks").pluck().get() ?? 0;
  database.close();
  assert.ok(rows <= MAX_LOGGED_EVENTS + PRUNE_EVERY, `The log has ${rows} rows.`);

  const [first, warm, last] = [stretches[0], stretches[WARM_STRETCHES - 1], stretches.at(-1)];
  assert.ok(first && warm && last);
  const memory = `${first.megabytes}, ${warm.megabytes} and ${last.megabytes} MB`;
  assert.ok(last.megabytes <= warm.megabytes + LEEWAY_MEGABYTES, `It grew: ${memory}.`);
  return [
    `${LICKS} licks left ${rows} rows.`,
    `CPU for the first and the last ${STRETCH}: ${first.raisingMs} and ${last.raisingMs} ms;`,
    `for listing the log after each: ${first.listingMs} and ${last.listingMs} ms.`,
    `Memory after ${STRETCH}, ${WARM_STRETCHES * STRETCH} and all: ${memory}.`,
  ].join(" ");
}
