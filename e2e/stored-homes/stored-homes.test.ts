import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { startRig } from "../support/in-process.ts";
import { contentsOf } from "./contents.ts";

const VERSIONS = globSync("*.tgz", { cwd: import.meta.dirname }).map((file) => basename(file, ".tgz"));

test.each(VERSIONS)("a home stored by %s opens whole, and its open run carries on", async (version) => {
  const stored = join(import.meta.dirname, version);
  const rig = await startRig({
    before: ({ user }) => execFileSync("tar", ["-xzf", `${stored}.tgz`, "-C", join(user, ".parlor")]),
  });
  const held = JSON.parse(gunzipSync(readFileSync(`${stored}.json.gz`)).toString());
  expect(await contentsOf(rig.call)).toMatchObject(held);
  expect((await rig.call("search.find", { query: "steer" })).hits).not.toEqual([]);

  await rig.call("agent.configure", { folder: rig.folder });
  await rig.call("pending.settle", { id: held.pending[0].id, allowed: true, text: "Do go on" });
  expect((await rig.ask("And now?", { delivery: "follow-up" })).outcome).toBe("done");
  const read = JSON.stringify(rig.model.requests.at(-1).messages);
  expect(read).toMatch(/An attached note.*Do go on.*A queued message.*And now\?/);
});
