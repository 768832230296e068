import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fromGitBash } from "./windows-paths.ts";

export type Environment = Record<string, string | undefined>;
export type Home = ReturnType<typeof locateHome>;

/** Where everything in a Parlor home lives. Touches nothing. */
export function locateHome(env: Environment) {
  const user = env.HOME || homedir();
  const root = resolveTyped(env.PARLOR_HOME || "~/.parlor", ".", { user });
  const hidden = join(root, "private");
  return {
    /** The person's own home folder. */
    user,
    root,
    settings: join(root, "settings.json"),
    licks: join(root, "licks"),
    /** Written at each start, so that agents read them like any other skill. */
    builtInSkills: join(root, "built-in-skills"),
    /** Output that was too long for a result, in a folder for each agent. */
    outputs: join(root, "outputs"),
    /** The folder of the socket that agents' commands call. */
    agentSocket: join(root, "socket"),
    /** The commands that Parlor puts on PATH. Agents run them, and must never write here. */
    bin: join(root, "bin"),
    /** Agents' scratch space and package caches, in a folder for each working folder. */
    temp: join(root, "temp"),
    private: hidden,
    database: join(hidden, "parlor.db"),
    /** A recent copy of the database. */
    automaticBackup: join(hidden, "automatic-backup.db"),
    /** Databases that `parlor recover` set aside. */
    damaged: join(hidden, "damaged"),
    lock: join(hidden, "host.lock"),
    blobs: join(hidden, "blobs"),
    /** The contents of files, as the rewind journal keeps them. */
    journal: join(hidden, "journal"),
    keys: join(hidden, "keys.json"),
    log: join(hidden, "parlor.log"),
  };
}

/** An agent's folder in `outputs`. A scoop's id holds a colon, which no name may on Windows. */
export function outputsOf(home: Pick<Home, "outputs">, agent: string): string {
  return join(home.outputs, agent.replace(":", "-"));
}

/** Makes a path as a person or a model types it absolute. */
export function resolveTyped(path: string, from: string, home: { user: string }): string {
  const native = process.platform === "win32" ? fromGitBash(path) : path;
  return resolve(
    from,
    native.replace(/^~(?=$|[\\/])/, () => home.user),
  );
}
