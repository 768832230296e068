import type { WireApi } from "../contract/choices.ts";
import { messageOf } from "../contract/errors.ts";
import { PROVIDER_PRESETS, type Provider } from "../contract/providers.ts";
import type { Environment } from "../home.ts";
import type { Settings } from "../settings/schema.ts";
import { normaliseAddress } from "./address.ts";
import type { Endpoint } from "./endpoint.ts";
import { isWellFormedKey, type Keys } from "./keys.ts";

/** A provider as the settings, the environment and the saved keys together describe it. */
export interface Connection extends Endpoint {
  keySource: Provider["key"];
  /** False when it is known to need a key, and has none. */
  isUsable: boolean;
  /** False for a built-in provider that the user has done nothing to set up. */
  isConfigured: boolean;
}

export interface Sources {
  settings: Settings;
  env: Environment;
  keys: Keys;
}

type Entry = Settings["providers"][string];

export const BUILT_IN_VARIABLES = new Map([
  ["anthropic", { key: "ANTHROPIC_API_KEY", address: "ANTHROPIC_BASE_URL" }],
  ["openai", { key: "OPENAI_API_KEY", address: "OPENAI_BASE_URL" }],
]);

function addressFrom(source: string, typed: string | undefined, api: WireApi): string {
  if (!typed) throw new Error(`${source} is missing. Give the provider an address.`);
  try {
    return normaliseAddress(typed, api);
  } catch (error) {
    throw new Error(`${source} cannot be used. ${messageOf(error)}`);
  }
}

/** Throws a sentence when there is no usable address. */
export function describeConnection(id: string, entry: Entry | undefined, { env, keys }: Sources): Connection {
  const preset = PROVIDER_PRESETS.find((preset) => preset.id === id.toLowerCase());
  const builtIn = BUILT_IN_VARIABLES.get(id);
  const name = preset?.name ?? id;
  const api = entry?.api ?? preset?.api ?? "openai-chat";
  const usualAddress = (builtIn && env[builtIn.address]?.trim()) || preset?.baseUrl;
  const source = builtIn && !entry?.baseUrl ? builtIn.address : `providers.${id}.baseUrl in settings.json`;
  const baseUrl = addressFrom(source, entry?.baseUrl ?? usualAddress, api);

  // A built-in's variable belongs to its usual address, as a saved key does to the one it was saved for.
  const isUsual = URL.parse(usualAddress ?? "")?.origin === new URL(baseUrl).origin;
  const variable = entry?.apiKeyEnv ?? (isUsual ? builtIn?.key : undefined);
  const fromEnv = variable && Object.hasOwn(env, variable) ? env[variable]?.trim() : undefined;
  const saved = keys.get(id);
  const isConfigured = Boolean(entry || saved || fromEnv);
  const found = { id, name, api, baseUrl, isConfigured, isUsable: true };
  if (saved?.key && saved.baseUrl === baseUrl) return { ...found, key: saved.key, keySource: "saved" };
  if (fromEnv && isWellFormedKey(fromEnv)) return { ...found, key: fromEnv, keySource: "environment" };

  function whyNoKey(): string {
    if (saved?.key)
      return `The key for ${name} was saved for another address, so it is not sent. Enter it in Settings.`;
    if (saved) return `The key saved for ${name} cannot be decrypted here. Enter it again in Settings.`;
    if (fromEnv) return `${variable} holds spaces or characters that no key has. Correct it, or add a key in Settings.`;
    // `apiKeyEnv` is not quoted: people paste the key itself there.
    if (entry?.apiKeyEnv) return `${name} needs a key, and the variable that its apiKeyEnv names is not set.`;
    return keys.problem() ?? `${name} needs a key. Add one in Settings${variable ? `, or set ${variable}` : ""}.`;
  }
  const keySource = saved?.key ? "elsewhere" : "none";
  return { ...found, key: undefined, keySource, whyNoKey: whyNoKey(), isUsable: !preset?.needsKey };
}

/** The user's providers in their order, then the built-in ones. `broken` has a sentence for each unusable address. */
export function readConnections(sources: Sources) {
  const entries = new Map(Object.entries(sources.settings.providers));
  const connections = new Map<string, Connection>();
  const broken = new Map<string, string>();
  for (const id of new Set([...entries.keys(), ...BUILT_IN_VARIABLES.keys()])) {
    try {
      if (!/^[^/\s]+$/.test(id))
        throw new Error(`The provider name "${id}" in settings.json cannot hold spaces or a /.`);
      connections.set(id, describeConnection(id, entries.get(id), sources));
    } catch (error) {
      broken.set(id, messageOf(error));
    }
  }
  return { entries, connections, broken };
}
