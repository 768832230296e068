// Stores a home as this version writes it, beside what it holds. Run it once for each release; the files never change.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { upload } from "../../app/contract/upload.ts";
import manifest from "../../package.json" with { type: "json" };
import { play } from "../soak/scenario.ts";
import { scenarioScript } from "../soak/script.ts";
import { cutAtCommit } from "../soak/victim.ts";
import { contentsOf } from "./contents.ts";

const KEPT = ["licks", "scoops", "private/parlor.db", "private/blobs", "private/journal"];

const steered = Promise.withResolvers<void>();
const parlor = await cutAtCommit(Number.POSITIVE_INFINITY, false, scenarioScript(steered.promise));
const { call, model, home } = parlor;
await play(parlor, steered.resolve);

await call("licks.saveSchedule", { name: "brief", schedule: "0 9 * * MON", message: "Sum up the week." });
for (const name of ["brief", "inbox", "ci"]) await call("licks.pause", { name });
await call("memories.save", { text: "Write in British English", tags: [], cone: null });
await call("instructions.save", { text: "Be brief." });

// It is left in the middle of a run, with a question open and a message queued.
model.script({ calls: [{ name: "ask_user", input: { question: "Shall I go on?" } }] });
const notes = await upload(call, "notes.txt", Readable.from([btoa("An attached note\n")]));
await call("agent.send", { text: "Read this", enclosures: [notes] });
for (let changed = parlor.changed(); (await call("pending.list", {})).length === 0; changed = parlor.changed())
  await changed;
await call("agent.send", { text: "A queued message", delivery: "follow-up" });

const name = join(import.meta.dirname, manifest.version);
writeFileSync(`${name}.json.gz`, gzipSync(JSON.stringify(await contentsOf(call))));
await parlor.quit();
execFileSync("tar", ["-czf", `${name}.tgz`, "--numeric-owner", "-C", home.root, ...KEPT]);
await parlor.dispose();
