// `node run.ts MAIN` plays Electron's executable, for a test that drives it over the IPC channel.
import { registerHooks } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { app } from "./electron.ts";
import { outside } from "./outside.ts";
import { markReady } from "./rules.ts";

registerHooks({
  resolve: (name, context, next) =>
    next(name === "electron" ? join(import.meta.dirname, "electron.ts") : name, context),
});

process.on("message", async ({ id, name, args }: { id: number; name: keyof typeof outside; args: unknown[] }) => {
  process.send?.({ type: "reply", id, value: await Reflect.apply(outside[name], outside, args) });
});
process.on("SIGTERM", () => app.quit());
process.on("disconnect", () => app.quit());

// As in Electron, ready comes only after the main module has finished: one that awaits it never starts.
await import(pathToFileURL(process.argv[2] ?? "").href);
markReady();
app.emit("ready");
