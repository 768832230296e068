import { closeSync, constants, existsSync, openSync, readdirSync, readSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { type Home, resolveTyped } from "../home.ts";
import { attempt } from "../system-errors.ts";
import { type GitSetting, mayRunCommands, parseGitConfig } from "./git-config.ts";
import { foldName, isInside, realOrSame } from "./paths.ts";
import type { Look } from "./while-unchanged.ts";

// Files that a program outside the fence runs, or takes orders from, without the user choosing to.

/** A longer config counts as one that runs commands. */
const MAX_CONFIG_BYTES = 64 * 1024;
/** Git's own limit is 10. */
const MAX_INCLUDED_CONFIGS = 16;
/** Git knows of about thirty. */
const MAX_HOOKS = 200;

/** Where a project keeps roles and skills, which instruct agents and so must not come from a stranger unasked. */
export const AGENT_FOLDERS = [".pi", ".agents"];
const START_UP = `
  .profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshenv .zprofile .zshrc .zlogin .zlogout
  .oh-my-zsh .cshrc .tcshrc .kshrc .xprofile .xinitrc .xsession .pam_environment .gitconfig .vimrc .tmux.conf
  .config/fish .config/git .config/nvim .config/autostart .config/systemd .config/environment.d
  .local/bin bin .local/share/applications Library/LaunchAgents .pi .agents .claude .codex`
  .trim()
  .split(/\s+/);

export interface RunsLater {
  /** Real paths to keep read-only, present or not. */
  guarded: Set<string>;
  /** Those that would run something as they are now, each with a text that changes when it does. */
  armed: Map<string, string>;
}

/** What a look through a folder found. */
export interface Landmarks {
  /** Entries named `.git`, and folders that git would take for a repository's own. */
  repositories: string[];
  /** Agents' folders, and those shut against a look inside, which could hide anything. */
  wholeFolders: string[];
}

/** Guarded wherever it is, so that a file tool cannot make a new one either. */
export function isGuardedByName(pathInFolder: string): boolean {
  const names = foldName(pathInFolder).split(sep);
  if (names.some((name) => AGENT_FOLDERS.includes(name))) return true;
  const inGit = names.includes(".git") && names.slice(names.indexOf(".git"));
  return inGit && (inGit.includes("hooks") || /^(\.git|config|config\.worktree|commondir)$/.test(inGit.at(-1) ?? ""));
}

export function findRunsLater(root: string, landmarks: Landmarks, home: Home, look: Look): RunsLater {
  const found: RunsLater = { guarded: new Set(), armed: new Map() };

  /** A link cannot be made read-only, so where it leads is part of what is compared. */
  function guard(path: string, armed = false): string {
    const real = look.real(path);
    found.guarded.add(real);
    const stats = armed ? look.at(real) : undefined;
    if (stats) found.armed.set(path, `${real}:${stats.ino}:${stats.isFile() && stats.ctimeMs}`);
    return real;
  }

  function guardHooks(folder: string) {
    // Husky's hooks only hand over to the scripts one level up.
    if (basename(folder) === "_") guard(dirname(folder));
    const real = guard(folder);
    look.into(real);
    const listed = attempt(() => readdirSync(real));
    if (!listed) guard(folder, isInside(root, real));
    const names = (listed ?? []).filter((name) => /^[a-z\d-]+$/i.test(name));
    for (const name of names.slice(0, MAX_HOOKS)) guard(join(folder, name), true);
  }

  /** With all that they include. */
  function guardConfigs(files: string[]): GitSetting[] {
    const all: GitSetting[] = [];
    for (const file of files) {
      const settings = parseGitConfig(readStart(guard(file)));
      const risky = settings.filter(mayRunCommands);
      if (risky.length > 0) found.armed.set(file, JSON.stringify(risky));
      for (const { name, value } of risky) {
        const included = /^include(if)?\.path$/.test(name) && value && files.length < MAX_INCLUDED_CONFIGS;
        if (included) files.push(resolveTyped(value, dirname(file), home));
      }
      all.push(...risky);
    }
    return all;
  }

  function guardRepository(entry: string) {
    const target = /^gitdir: (.+)/.exec(readStart(look.real(entry)))?.[1];
    if (target) guard(entry);
    const own = target ? resolve(dirname(entry), target.trim()) : entry;
    const common = resolve(own, readStart(guard(join(own, "commondir"))).trim());
    const settings = guardConfigs([join(common, "config"), join(own, "config.worktree")]);
    guardHooks(join(common, "hooks"));
    const workTree = foldName(basename(entry)) === ".git" ? dirname(entry) : entry;
    const hooksIn = (settings: GitSetting[]) =>
      settings.flatMap(({ name, value }) =>
        name === "core.hookspath" && value ? resolveTyped(value, workTree, home) : [],
      );
    const usual = hooksIn(personal).filter((folder) => isInside(root, look.real(folder)));
    for (const folder of [...usual, ...hooksIn(settings)]) guardHooks(folder);
  }

  const personal = guardConfigs([join(home.user, ".gitconfig"), join(home.user, ".config/git/config")]);
  const user = realOrSame(home.user);
  for (const path of [...START_UP.map((name) => join(user, name)), join(home.root, "agents"), home.bin]) {
    // One that lies elsewhere may still be a link into this folder.
    if (isInside(root, path) || look.at(path)) guard(path, true);
  }
  for (const entry of enclosingRepository(root)) guardRepository(entry);
  // Only the user can change these outside the folder. But a repository inside it may point anywhere.
  for (const path of found.armed.keys()) if (!isInside(root, realOrSame(path))) found.armed.delete(path);

  for (const entry of landmarks.repositories) guardRepository(entry);
  for (const folder of landmarks.wholeFolders) guard(folder, true);
  for (const name of AGENT_FOLDERS) found.guarded.add(join(root, name));
  return found;
}

/** Its hooks may be kept inside `root`. */
function enclosingRepository(root: string): string[] {
  const parent = dirname(root);
  if (parent === root) return [];
  return existsSync(join(parent, ".git")) ? [join(parent, ".git")] : enclosingRepository(parent);
}

const buffer = Buffer.allocUnsafe(MAX_CONFIG_BYTES);

/** Empty for anything but a file. It never waits for a pipe, and marks a file that it had to cut. */
function readStart(path: string): string {
  const fd = existsSync(path) ? attempt(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)) : undefined;
  if (fd === undefined) return "";
  const bytes = attempt(() => readSync(fd, buffer, 0, buffer.length, 0)) ?? 0;
  closeSync(fd);
  return buffer.toString("utf8", 0, bytes) + (bytes === buffer.length ? "\n(cut)" : "");
}
