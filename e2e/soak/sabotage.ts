// Breaks the engine in one way as it is loaded, and prints the broken promise that the crash test then finds.
import { registerHooks } from "node:module";
import { messageOf } from "../../app/contract/errors.ts";

export const SABOTAGES: Record<string, [file: string, sound: string, broken: string]> = {
  "A call does not record that its effect has begun": ["engine/tool-call.ts", "core.calls.begin(row, intent);", ""],
  "A request id is not looked up": ["engine/inbox.ts", "core.inputs.withRequestId(requestId)", "undefined"],
  "A run's end and its report are two transactions": [
    "engine/runs.ts",
    "onRunEnded(core.runs.get(run.id) as RunRow);",
    "core.store.afterCommit(() => core.store.commit(() => onRunEnded(core.runs.get(run.id) as RunRow)).catch(() => {}));",
  ],
};

if (import.meta.main) {
  const [file = "", sound = "", broken = ""] = SABOTAGES[process.argv[2] ?? ""] ?? [];
  registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      if (!url.endsWith(`/app/${file}`)) return loaded;
      const source = String(loaded.source);
      if (!source.includes(sound)) throw new Error(`${file} no longer has this line: ${sound}`);
      return { ...loaded, source: source.replace(sound, broken) };
    },
  });
  const { cutEveryCommit } = await import("./crashes.ts");
  const failure = await cutEveryCommit().then(
    () => undefined,
    (error: Error) => `${error.message} ${messageOf(error.cause).split("\n")[0]}`,
  );
  console.log(failure ?? "The crash test did not notice.");
  process.exit(failure ? 0 : 1);
}
