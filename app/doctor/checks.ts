import { constants, existsSync, statSync } from "node:fs";
import { access, stat, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import type { ModelList, Provider } from "../contract/providers.ts";
import type { Environment, Home } from "../home.ts";
import { commandEnvironment, userEnvironment } from "../shell/environment.ts";
import { findBash } from "../shell/launcher.ts";
import { runProgram } from "../shell/run-program.ts";
import { openSandbox } from "../shell/sandbox.ts";
import { backedUpAt, findDamage } from "../store/damage.ts";

/** Room for a day's conversations, and for the journal's copy of a project. */
const LOW_DISK_BYTES = 500 * 2 ** 20;
const SHELL_WITHIN_MS = 10_000;

/** `says` is what was found and, unless all is well, how to mend it. */
export interface Finding {
  ok: boolean;
  says: string;
}

const well = (says: string): Finding => ({ ok: true, says });
const unwell = (says: string): Finding => ({ ok: false, says });

export function judgeKeys(providers: Provider[], { models, problems }: ModelList): Finding {
  if (problems.length > 0) return unwell(problems.map(({ provider, message }) => `${provider}: ${message}`).join(" "));
  if (providers.length === 0)
    return unwell("No provider is set up. Add one in Settings, or set ANTHROPIC_API_KEY or OPENAI_API_KEY.");
  if (models.length === 0) return unwell("No provider offers a model. Name one under `models` in settings.json.");
  return well(`Answered with their models: ${providers.map(({ id }) => id).join(", ")}.`);
}

export async function checkSandbox(home: Home, env: Environment): Promise<Finding> {
  const sandbox = openSandbox(home, env, () => {});
  const { problem } = await sandbox.probe();
  await sandbox.close();
  return problem ? unwell(`${problem} Until then every command asks first.`) : well("It kept a test command in.");
}

export async function checkShell(given: Environment): Promise<Finding> {
  const env = commandEnvironment(await userEnvironment(given), []);
  try {
    const script = 'echo "bash $BASH_VERSION at $BASH"';
    const { stdout } = await runProgram(findBash(env), ["--norc", "-p", "-c", script], {
      env,
      timeout: SHELL_WITHIN_MS,
    });
    return well(`${stdout.trim()}.`);
  } catch (error) {
    const remedy = process.platform === "win32" ? "Install Git for Windows" : "Install it, or put it on PATH";
    return unwell(`bash could not start (${messageOf(error)}). ${remedy}.`);
  }
}

export async function checkDisk(home: Home): Promise<Finding> {
  let folder = home.private;
  while (!existsSync(folder)) folder = dirname(folder);
  const isWritable = await access(folder, constants.W_OK).then(
    () => true,
    () => false,
  );
  if (!isWritable || !(await stat(folder)).isDirectory())
    return unwell(`Parlor cannot write in ${folder}. Change its permissions, or point PARLOR_HOME elsewhere.`);
  const { bavail, bsize } = await statfs(folder);
  const free = `${formatBytes(bavail * bsize)} free for ${home.root}.`;
  return bavail * bsize < LOW_DISK_BYTES ? unwell(`Only ${free} Make room: on a full disk, work waits.`) : well(free);
}

export async function checkStore(home: Home): Promise<Finding> {
  const damage = findDamage(home);
  const madeAt = backedUpAt(home);
  const backup = madeAt ? `The automatic backup is from ${madeAt}.` : "There is no automatic backup yet.";
  if (damage) return unwell(`The database is damaged (${damage}). Quit Parlor and run \`parlor recover\`. ${backup}`);
  if (!existsSync(home.database)) return well("There is no database yet.");
  // While a host runs, all of a young database may still be in its log.
  const logBytes = statSync(`${home.database}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  return well(`The database (${formatBytes(statSync(home.database).size + logBytes)}) passes its check. ${backup}`);
}
