import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { getCallSites } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test } from "vitest";
import { startRig } from "../support/in-process.ts";
import { BUSY_SETTINGS, busyScript } from "./busy-script.ts";

const SCOOPS = 6;
/** These have a named limit. The second of a pair holds a part of each thing that the first does. */
const BOUNDED = [
  ["store/row-cache.ts"],
  ["licks/watch.ts"],
  ["policy/fence.ts"],
  ["shell/mounts.ts", "policy/while-unchanged.ts"],
  ["shell/spares.ts", "shell/loopbacks.ts"],
].flat();

/** Follows every Map and Set that the product adds to. Returns a function that counts what is held, by source file. */
function followCollections() {
  const followed = [];
  const met = new WeakSet();
  for (const [prototype, name] of [
    [Map.prototype, "set"],
    [Set.prototype, "add"],
  ]) {
    const original = prototype[name];
    prototype[name] = function (...added) {
      if (!met.has(this)) {
        met.add(this);
        const file = getCallSites(2, { sourceMap: false })[1]?.scriptName.replaceAll("\\", "/").split("/app/")[1];
        if (file) followed.push({ file, collection: new WeakRef(this) });
      }
      return original.apply(this, added);
    };
    onTestFinished(() => {
      prototype[name] = original;
    });
  }
  setFlagsFromString("--expose-gc");
  return async () => {
    await nextTick();
    runInNewContext("gc")();
    const held = {};
    for (const { file, collection } of followed) held[file] = (held[file] ?? 0) + (collection.deref()?.size ?? 0);
    return held;
  };
}

test("nothing stays in memory for a lick, a run, a path or a dropped scoop, but in caches with a limit", async () => {
  const countHeld = followCollections();
  const counts = { requests: 0, scoops: 0 };
  const rig = await startRig({ respond: busyScript(counts), settings: BUSY_SETTINGS });
  await rig.call("licks.saveWatch", { name: "notes", path: ".", glob: "*.md" });
  await rig.call("licks.saveWebhook", { name: "ci" });
  const [hook] = (await rig.call("licks.list", {})).webhooks;
  await rig.ask("Begin");

  async function heldAfter(scoops) {
    for (let left = scoops; left > 0; left--) {
      const id = `scoop:job-${counts.scoops + 1}`;
      writeFileSync(join(rig.folder, `${counts.scoops}.md`), "");
      await fetch(hook.url, { method: "POST", body: id, headers: { "webhook-id": id } });
      await rig.event(({ agent }) => agent?.id === id && agent.archived);
      await rig.ask("Is it done?");
    }
    return countHeld();
  }

  const before = await heldAfter(2);
  const after = await heldAfter(SCOOPS);
  const grown = Object.keys(after).filter((file) => after[file] - (before[file] ?? 0) >= SCOOPS);
  expect(grown, "Growth is noticed").not.toEqual([]);
  expect(grown.filter((file) => !BOUNDED.includes(file))).toEqual([]);
});
