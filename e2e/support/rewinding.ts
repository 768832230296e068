import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ReplyStep } from "../scripted-model/index.ts";
import { bash, type Rig, type RigOptions, startRig } from "./in-process.ts";
import { putFiles, treeOf } from "./trees.ts";

type Call = NonNullable<ReplyStep["calls"]>[number];

export const writes = (path: string, content: string) => ({ name: "write", input: { path, content } });
export const edits = (path: string, oldText: string, newText: string) => ({
  name: "edit",
  input: { path, edits: [{ oldText, newText }] },
});

/** A command that says when it has done `first`, and then waits for `release` before it does `last`. */
export function heldCommand(rig: Rig, first: string, last = "true", more = {}) {
  const gate = `.gate-${Math.random().toString(36).slice(2)}`;
  const path = join(rig.folder, "node_modules", gate);
  mkdirSync(dirname(path), { recursive: true });
  return {
    call: bash(`${first}; echo at${gate}; until [ -e '${path}' ]; do sleep 0.01; done; ${last}`, more),
    reached: () => rig.event((event) => event.type === "running" && event.output.includes(`at${gate}`)),
    release: () => writeFileSync(path, ""),
  };
}

/** A rig whose folder holds these files, with short ways to take turns and to look at the outcome. */
export async function startProject(files: Record<string, string | Buffer> = {}, options: RigOptions = {}) {
  const rig = await startRig({ ...options, before: ({ folder }) => putFiles(folder, files) });
  const script = (...calls: (string | Call)[]) =>
    rig.model.script(...calls.map((call) => ({ calls: [typeof call === "string" ? bash(call) : call] })), {
      text: "Done.",
    });
  return {
    ...rig,
    script,
    /** One turn with a round for each call. A string is a command. */
    async turn(...calls: (string | Call)[]) {
      script(...calls);
      await rig.ask("Work");
      return (await rig.entries()).findLast((entry) => entry.kind === "end");
    },
    put: (more: typeof files) => putFiles(rig.folder, more),
    read: (name: string) => readFileSync(join(rig.folder, name), "utf8"),
    tree: () => treeOf(rig.folder),
    /** The preview, as each path's status. */
    async statuses(howFar = {}) {
      const { files } = await rig.call("rewind.preview", howFar);
      return Object.fromEntries(files.map(({ path, status }) => [path, status]));
    },
  };
}
