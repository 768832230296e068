import { mkdir } from "node:fs/promises";
import { connectToHost } from "../cli/connect.ts";
import { messageOf } from "../contract/errors.ts";
import type { Environment, Home } from "../home.ts";
import { openProviders } from "../providers/providers.ts";
import type { SettingsFile } from "../settings/schema.ts";
import { openSettings } from "../settings/settings-file.ts";
import { checkDisk, checkSandbox, checkShell, checkStore, type Finding, judgeKeys } from "./checks.ts";

/** Examines a home and the machine around it, with or without a host. One check's failure never hides another's. */
export async function examine(home: Home, env: Environment): Promise<({ check: string } & Finding)[]> {
  // The sandbox is tried on the home's own folders. If they cannot be made, the disk's check says why.
  await mkdir(home.private, { recursive: true, mode: 0o700 }).catch(() => {});
  let problem: string | null = null;
  const settings = await openSettings({ path: home.settings, onProblem: (found) => (problem = found) });
  const checks: Record<string, () => Promise<Finding>> = {
    settings: async () => ({ ok: problem === null, says: problem ?? `Nothing is wrong in ${home.settings}.` }),
    keys: () => checkKeys(home, env, settings),
    sandbox: () => checkSandbox(home, env),
    shell: () => checkShell(env),
    disk: () => checkDisk(home),
    store: () => checkStore(home),
  };
  const findings = Object.entries(checks).map(async ([check, run]) => ({
    check,
    ...(await run().catch((error) => ({ ok: false, says: messageOf(error) }))),
  }));
  return Promise.all(findings).finally(settings.close);
}

/** A running host is asked, because only it can read the keys that the desktop app encrypted. */
async function checkKeys(home: Home, env: Environment, settings: SettingsFile): Promise<Finding> {
  const host = await connectToHost(env).catch(() => undefined);
  if (host) {
    const asked = Promise.all([host.call("host.open", {}), host.call("models.list", {})]);
    const [{ providers }, models] = await asked.finally(host.close);
    return judgeKeys(providers, models);
  }
  const providers = await openProviders({ home, env, settings, cipher: undefined });
  return judgeKeys(providers.list(), await providers.models().finally(providers.close));
}
