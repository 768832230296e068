import type { KeyCipher } from "../abilities.ts";
import type { CheckedInput } from "../contract/calls.ts";
import { ParlorError } from "../contract/errors.ts";
import type { ModelList, Provider } from "../contract/providers.ts";
import type { Environment, Home } from "../home.ts";
import { modelId, type SettingsFile } from "../settings/schema.ts";
import { takingTurns } from "../taking-turns.ts";
import { normaliseAddress } from "./address.ts";
import { type ModelFacts, takesPdf } from "./catalog.ts";
import { BUILT_IN_VARIABLES, type Connection, describeConnection, readConnections } from "./connections.ts";
import { openNetwork } from "./http/network.ts";
import { isWellFormedKey, openKeys } from "./keys.ts";
import { knownModels } from "./known-models.ts";
import { fetchListing } from "./listing.ts";
import { ProviderError } from "./provider-error.ts";
import { createTarget } from "./target.ts";
import type { Target } from "./types.ts";

export type Providers = Awaited<ReturnType<typeof openProviders>>;
type TypedConnection = CheckedInput<"providers.save">;

type Located = { connection: Connection; id: string };

interface ProvidersOptions {
  home: Home;
  env: Environment;
  settings: SettingsFile;
  cipher: KeyCipher | undefined;
}

/** The configured providers, their keys and their models. */
export async function openProviders({ home, env, settings, cipher }: ProvidersOptions) {
  const keys = await openKeys(home.keys, cipher);
  const network = openNetwork(env);
  const models = knownModels(settings, network);
  const listeners = new Set<() => void>();
  const targets = new Map<string, { fingerprint: string; target: Target }>();
  const sources = () => ({ settings: settings.current(), env, keys });
  let state = readConnections(sources());
  // Each round asks for these several times, and they change only with `state`.
  let knownKeys: string[] | undefined;
  let listed: Provider[] | undefined;
  const located = new Map<string, Located>();
  const changes = takingTurns();

  function reload(): void {
    state = readConnections(sources());
    knownKeys = listed = undefined;
    located.clear();
    for (const listener of listeners) listener();
  }
  settings.onChange(reload);

  /** Changes run one at a time, since each rewrites two files. */
  function change(apply: () => Promise<void>): Promise<void> {
    return changes.inTurn(() => apply().finally(reload));
  }

  const configured = () => [...state.connections.values()].filter(({ isConfigured }) => isConfigured);

  /** Checks what was typed into the settings panel, and makes the entry that saving it would write. */
  function check(typed: TypedConnection) {
    const id = typed.id.trim();
    if (!/^[a-z0-9][\w.-]{0,63}$/i.test(id))
      throw new ParlorError("invalid", "A provider's name is up to 64 letters, digits, dots, dashes and underscores.");
    const key = typed.key?.trim() || undefined;
    if (key && !isWellFormedKey(key))
      throw new ParlorError("invalid", "The key holds spaces or characters that no key has. Copy it again.");
    const baseUrl = normaliseAddress(typed.baseUrl, typed.api);
    // A key from the environment does not follow a provider to a new address either.
    const apiKeyEnv = state.connections.get(id)?.baseUrl === baseUrl ? state.entries.get(id)?.apiKeyEnv : undefined;
    const maxConcurrent = state.entries.get(id)?.maxConcurrent;
    return { id, key, entry: { api: typed.api, baseUrl, maxConcurrent, ...(apiKeyEnv && { apiKeyEnv }) } };
  }

  /** Returns a sentence when there is no such provider. */
  function locate(model: string): Located | string {
    const before = located.get(model);
    if (before) return before;
    const valid = modelId.safeParse(model).data;
    if (!valid) return `"${model}" is not a model id. Write it as provider/model, such as anthropic/claude-opus-5-6.`;
    const provider = valid.slice(0, valid.indexOf("/"));
    const connection = state.connections.get(provider);
    if (connection) {
      const found = { connection, id: valid.slice(provider.length + 1) };
      located.set(model, found);
      return found;
    }
    const known = [...state.connections.keys()].join(", ");
    return (
      state.broken.get(provider) ??
      `There is no provider named "${provider}". Add it in Settings, or use one of: ${known}.`
    );
  }

  function secretVariables(): string[] {
    const named = [...state.entries.values()].flatMap(({ apiKeyEnv }) => apiKeyEnv || []);
    return [...new Set([...[...BUILT_IN_VARIABLES.values()].map(({ key }) => key), ...named])];
  }

  function readKeys(): string[] {
    const fromEnv = secretVariables().flatMap((name) => (Object.hasOwn(env, name) && env[name]?.trim()) || []);
    return [...new Set([...keys.all(), ...fromEnv])];
  }

  return {
    list: (): Provider[] =>
      (listed ??= configured().map(({ id, api, baseUrl, keySource }) => ({ id, api, baseUrl, key: keySource }))),

    save: (typed: TypedConnection): Promise<void> =>
      change(async () => {
        const { id, key, entry } = check(typed);
        // In this order, a settings file that cannot be changed costs no saved key.
        await settings.set(["providers", id], entry);
        if (key) await keys.set(id, entry.baseUrl, key);
      }),

    remove: (id: string): Promise<void> =>
      change(async () => {
        if (state.entries.has(id)) await settings.set(["providers", id], undefined);
        else if (!keys.get(id)) {
          const variable = state.connections.get(id)?.isConfigured && BUILT_IN_VARIABLES.get(id)?.key;
          if (!variable) throw new ParlorError("not-found", `There is no provider named "${id}".`);
          throw new ParlorError(
            "refused",
            `This provider comes from ${variable}. Unset that and restart to remove it.`,
          );
        }
        await keys.remove(id);
      }),

    async test(typed: TypedConnection): Promise<{ models: number }> {
      const { id, key, entry } = check(typed);
      const saved = describeConnection(id, entry, sources());
      if (!key && !saved.isUsable) throw new ParlorError("refused", saved.whyNoKey ?? "");
      try {
        return { models: (await fetchListing(key ? { ...saved, key, whyNoKey: undefined } : saved, network)).size };
      } catch (error) {
        if (!(error instanceof ProviderError)) throw error;
        // Whoever tests a connection has its form in front of them.
        throw new ParlorError("refused", error.message.replace(/ in Settings\.$/, " and try again."), { cause: error });
      }
    },

    async models(): Promise<ModelList> {
      const broken = [...state.broken].map(([provider, message]) => ({ provider, message }));
      const list = await models.list(configured());
      return { ...list, problems: [...broken, ...list.problems] };
    },

    /** The best model of the first provider that can be used. */
    async defaultModel(): Promise<string | null> {
      // A provider that is being saved has its address before its key.
      await changes.settled();
      for (const connection of configured()) {
        const best = connection.isUsable && (await models.best(connection));
        if (best) return best;
      }
      return null;
    },

    /** Uses neither disk nor network. Rejects with a `ProviderError`. */
    async resolve(model: string): Promise<Target> {
      const found = locate(model);
      if (typeof found === "string") throw new ProviderError("model", found);
      const { connection: endpoint, id } = found;
      if (!endpoint.isUsable) throw new ProviderError("key", endpoint.whyNoKey ?? "");
      // Only what shapes a request may replace a target, because that makes its prompts start again.
      const facts = models.facts(endpoint, id);
      const { maxOutput, vision, efforts, thinkingTypes } = facts;
      const pdf = takesPdf(endpoint.api, id, facts);
      const outputLimit = settings.current().models[`${endpoint.id}/${id}`]?.maxOutput;
      const wireModel = { endpoint, id, facts: { maxOutput, vision, pdf, efforts, thinkingTypes }, outputLimit };
      const fingerprint = JSON.stringify(wireModel);
      const known = targets.get(model);
      if (known?.fingerprint === fingerprint) return known.target;
      const target = createTarget(wireModel, network);
      targets.set(model, { fingerprint, target });
      return target;
    },

    /** What is known without asking anyone. */
    limitsOf(model: string): Pick<ModelFacts, "contextWindow" | "maxOutput" | "vision"> {
      const found = locate(model);
      return typeof found === "string" ? {} : models.facts(found.connection, found.id);
    },

    /** Any model of a known provider passes, listed or not. */
    checkModelId(model: string): void {
      const found = locate(model);
      if (typeof found === "string") throw new ParlorError("invalid", found);
    },

    /** A sentence on how saved keys are really protected. */
    get keyStorage(): string {
      return keys.description();
    },

    /** Sentences for the whole window: a damaged keys file, a provider without a usable address. */
    problems: (): string[] => [keys.problem() ?? [], ...state.broken.values()].flat(),

    /** Every key known, for masking. */
    secrets: (): string[] => (knownKeys ??= readKeys()),

    /** The environment variables that hold keys. */
    secretVariables,

    onChange(listener: () => void): void {
      listeners.add(listener);
    },

    close(): void {
      listeners.clear();
      network.close();
    },
  };
}
