import { createReadStream, watch } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { writeAtomically } from "../store/write-atomically.ts";
import { codeOf } from "../system-errors.ts";
import { takingTurns } from "../taking-turns.ts";
import { MAX_FILE_BYTES, nameUnknownKeys, parseJsonFile } from "./json-file.ts";
import { type SettingsFile, settingsSchema } from "./schema.ts";

/** Editors save in several steps; this is long enough to see them as one. */
const SETTLE_MS = 40;

export interface SettingsOptions {
  path: string;
  /** A sentence while the file, or a key in it, cannot be used, and null once all of it can. */
  onProblem(problem: string | null): void;
  /** Keeps the last good text, so that a file broken while Parlor was closed does not reset everything. */
  lastGood?: { get(): string | undefined; set(text: string): void };
}

export async function openSettings({ path, onProblem, lastGood }: SettingsOptions): Promise<SettingsFile> {
  const listeners: (() => void)[] = [];
  const parse = (text: string) => parseJsonFile(basename(path), text, settingsSchema);
  let appliedText = "{}";
  let settings = parse(appliedText);
  // So that an older text never lands on a newer one.
  const { inTurn } = takingTurns();
  let settling: NodeJS.Timeout | undefined;

  async function read(): Promise<string> {
    try {
      // Enough to find that it is too large, with or without a byte order mark.
      return new TextDecoder().decode(
        Buffer.concat(await createReadStream(path, { end: 2 * MAX_FILE_BYTES }).toArray()),
      );
    } catch (error) {
      if (codeOf(error) === "ENOENT") return "{}";
      throw new ParlorError("invalid", `${basename(path)} cannot be read: ${messageOf(error)}.`);
    }
  }

  function apply(text: string) {
    settings = parse(text);
    appliedText = text;
  }

  async function load() {
    try {
      const text = await read();
      if (text !== appliedText) {
        apply(text);
        for (const listener of listeners) listener();
        lastGood?.set(text);
      }
      onProblem(nameUnknownKeys(basename(path), text, Object.keys(settingsSchema.shape)));
    } catch (error) {
      onProblem(`${messageOf(error)} The last good settings stay in force.`);
    }
  }

  async function save(at: string[], value: unknown) {
    const text = (await read()).replace(/^\s*$/, "{}");
    // Editing a broken file could destroy what its author meant.
    parse(text);
    const edited = applyEdits(text, modify(text, at, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
    parse(edited);
    await writeAtomically(await resolved(), edited);
    await load();
  }

  const resolved = () => realpath(path).catch(() => path);

  try {
    apply(lastGood?.get() ?? appliedText);
  } catch {
    // What another version of Parlor found good must not keep this one from starting.
  }

  // The folder is watched because editors replace the file; a dotfile manager's link adds a second.
  const watchers = [...new Set([path, await resolved()])].map((file) =>
    watch(dirname(file), { persistent: false }, (_, name) => {
      if (name !== basename(file)) return;
      clearTimeout(settling);
      settling = setTimeout(inTurn, SETTLE_MS, load);
    }).on("error", (error) => onProblem(`Changes to ${basename(path)} now need a restart: ${messageOf(error)}.`)),
  );
  await inTurn(load);

  return {
    current: () => settings,
    set: (at, value) => inTurn(() => save(at, value)),
    onChange: (listener) => void listeners.push(listener),
    close() {
      clearTimeout(settling);
      listeners.length = 0;
      for (const watcher of watchers) watcher.close();
    },
  };
}
