import { join } from "node:path";
import type { Entry, ResultBody } from "../../app/contract/entries.ts";
import type { Responder, SeenRequest, Step } from "../scripted-model/index.ts";
import { type RigOptions, startRig } from "./in-process.ts";
import { loading, pieceIn, running } from "./programs.ts";
import { scoopOf } from "./scoop-of.ts";
import { putFiles } from "./trees.ts";

type Shown = NonNullable<ReturnType<typeof pieceIn>>;

interface ProgramRigOptions extends RigOptions {
  /** By their paths under `in/`, which becomes the slot `log`. */
  files: Record<string, string>;
  /** Answers a program's own requests. By default, with every line that holds "FACT". */
  read?(shown: Shown, request: SeenRequest): Step | undefined | Promise<Step | undefined>;
  scoop?: Responder;
}

export const factsIn = (text: string) => text.match(/FACT.*/g)?.join("\n") ?? "NONE";

/** A cone that makes whatever calls the user's message holds as JSON, and then repeats their last result. */
export async function startProgramRig({ files, read, scoop, ...options }: ProgramRigOptions) {
  const asked: Shown[] = [];
  const rig = await startRig({
    ...options,
    before: ({ folder }) => putFiles(join(folder, "in"), files),
    async respond(request) {
      const shown = pieceIn(request);
      if (shown) {
        asked.push(shown);
        return (await read?.(shown, request)) ?? { text: factsIn(shown.text) };
      }
      if (scoop && scoopOf(request)) return scoop(request);
      const since = request.messages.slice(request.messages.findLastIndex(({ role }) => role === "assistant") + 1);
      const wanted = /^\[\{.*\}\]$/m.exec(since.map(({ role, text }) => (role === "user" ? text : "")).join("\n"));
      if (wanted) return { calls: JSON.parse(wanted[0]) };
      return { text: since.findLast(({ role }) => role === "result")?.text ?? "Noted." };
    },
  });
  const order = (...calls: object[]) => rig.send(JSON.stringify(calls));
  await rig.outcome(await order(loading("in")));

  async function result() {
    return (await rig.entries()).findLast(({ kind }) => kind === "result") as Entry<ResultBody>;
  }

  return {
    ...rig,
    asked,
    order,
    result,
    start: (...steps: object[]) => order(running(...steps)),
    /** Resolves with the program's result. */
    run: (...steps: object[]) =>
      order(running(...steps))
        .then(rig.outcome)
        .then(result),
    redo: ({ call }: ResultBody) =>
      order({ name: "run_program", input: { redo: call } })
        .then(rig.outcome)
        .then(result),
    async card() {
      const event = await rig.event(({ type }) => type === "asked");
      if (event.type !== "asked") throw new Error("Nothing was asked.");
      return event.pending;
    },
  };
}

/** Files `1.txt` and on, each with a fact of its own. */
export const numberedFiles = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index + 1}.txt`, `FACT ${index + 1}.\n`]));
