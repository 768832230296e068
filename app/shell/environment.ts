import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Environment } from "../home.ts";

/** Long enough for a slow version manager in a start-up file; one that hangs delays a single command by this. */
const LOGIN_TIMEOUT_MS = 10_000;

const WITHHELD = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "OPENAI_API_KEY",
  "OPENAI_ADMIN_KEY",
  // A host that was itself started by a command has that command's.
  "PARLOR_TOKEN",
  "ELECTRON_RUN_AS_NODE",
  // Would hand the launcher's job control down to commands.
  "SHELLOPTS",
];
const SET_BY_NPM = /^(npm_.*|INIT_CWD|NODE|COLOR)$/;
const ON_PATH_BY_NPM = /(node_modules[\\/]\.bin|node-gyp-bin)$/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/snap)?\/s?bin$/;

/** Matched against names in capitals. */
const CREDENTIAL_NAME =
  /SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY|TOKEN(?!IZER)|(^|_)(KEYS?|PASS|PAT|AUTH|COOKIE|DSN|JWT|SESSION|WEBHOOK)(_|$)|_PWD$/;
const CREDENTIAL_VALUE = /:\/\/[^/\s:@]*:[^/\s@]+@|-----BEGIN [A-Z ]*PRIVATE KEY/;
/** They name what the fence hides. Git's numbered settings go as a set, since one may hold a header with a token. */
const OUT_OF_REACH =
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SSH_AGENT_PID|TMUX|GIT_CONFIG_(COUNT|VALUE_\d+))$/;

/** The user's own caches are read-only inside the fence: a command that filled them would reach beyond it. */
const CACHES = {
  npm_config_cache: "npm",
  // As npm_config_devdir, it would have npm print a warning at every run.
  npm_package_config_node_gyp_devdir: "node-gyp",
  pnpm_config_store_dir: "pnpm",
  YARN_CACHE_FOLDER: "yarn",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  GOCACHE: "go",
  CCACHE_DIR: "ccache",
  ZIG_GLOBAL_CACHE_DIR: "zig",
  COMPOSER_CACHE_DIR: "composer",
};

/** Nobody is at a command's keyboard, so whatever would wait for a person is skipped or fails at once. */
const UNATTENDED = {
  TERM: "dumb",
  NO_COLOR: "1",
  PAGER: "cat",
  GIT_PAGER: "cat",
  GH_PAGER: "cat",
  MANPAGER: "cat",
  AWS_PAGER: "",
  EDITOR: "false",
  VISUAL: "false",
  // Accepts the prepared message, so that a merge or `rebase --continue` goes through.
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  DEBIAN_FRONTEND: "noninteractive",
};

/** The environment that the user has in a terminal. Only a host started elsewhere has to ask the login shell. */
export async function userEnvironment(env: Environment): Promise<Environment> {
  if (!lacksLogin(env)) return env;
  const { shellEnv } = await import("shell-env");
  const login = await Promise.race([shellEnv(), delay(LOGIN_TIMEOUT_MS, {}, { ref: false })]);
  return { ...env, ...login };
}

/** True from the dock or a desktop's menu, and under a service manager. */
function lacksLogin({ TERM, PATH }: Environment): boolean {
  if (TERM || process.platform === "win32") return false;
  return "electron" in process.versions || !!PATH?.split(delimiter).every((folder) => SYSTEM_FOLDER.test(folder));
}

export function commandEnvironment(user: Environment, secretVariables: readonly string[]): Environment {
  return { ...withoutSecrets(user, secretVariables), ...UNATTENDED };
}

/** The user's environment without secrets, and without traces of how Parlor itself was started. */
export function withoutSecrets(user: Environment, secretVariables: readonly string[]): Environment {
  // Names ignore case on Windows.
  const withheld = new Set([...WITHHELD, ...secretVariables].map((name) => name.toUpperCase()));
  const startedByNpm = user.npm_execpath !== undefined;
  const env: Environment = {};
  for (const [name, value] of Object.entries(user)) {
    if (withheld.has(name.toUpperCase()) || (startedByNpm && SET_BY_NPM.test(name))) continue;
    env[name] = startedByNpm && name.toUpperCase() === "PATH" ? withoutNpmFolders(value ?? "") : value;
  }
  return env;
}

export function isCredential(name: string, value: string): boolean {
  return CREDENTIAL_NAME.test(name.toUpperCase()) || CREDENTIAL_VALUE.test(value);
}

/** A command's environment as it is inside the fence: without anything that looks like a credential. */
export function fencedEnvironment(env: Environment, temp: string): Environment {
  const kept = Object.entries(env).filter(
    ([name, value = ""]) => !(isCredential(name, value) || OUT_OF_REACH.test(name)),
  );
  const caches = Object.entries(CACHES).map(([name, folder]) => [name, join(temp, "cache", folder)]);
  return { ...Object.fromEntries([...kept, ...caches]), npm_config_update_notifier: "false" };
}

function withoutNpmFolders(path: string): string {
  return path
    .split(delimiter)
    .filter((folder) => !ON_PATH_BY_NPM.test(folder))
    .join(delimiter);
}
