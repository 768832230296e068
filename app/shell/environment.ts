import { delimiter } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Environment } from "../home.ts";

/** Long enough for a slow version manager in a start-up file; one that hangs delays a single command by this. */
const LOGIN_TIMEOUT_MS = 10_000;

const WITHHELD = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "OPENAI_API_KEY",
  "OPENAI_ADMIN_KEY",
  "ELECTRON_RUN_AS_NODE",
  // Would hand the launcher's job control down to commands.
  "SHELLOPTS",
];
const SET_BY_NPM = /^(npm_.*|INIT_CWD|NODE|COLOR)$/;
const ON_PATH_BY_NPM = /(node_modules[\\/]\.bin|node-gyp-bin)$/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/snap)?\/s?bin$/;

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

function withoutNpmFolders(path: string): string {
  return path
    .split(delimiter)
    .filter((folder) => !ON_PATH_BY_NPM.test(folder))
    .join(delimiter);
}
