import { messageOf } from "../contract/errors.ts";
import type { Model, ModelList } from "../contract/providers.ts";
import type { SettingsFile } from "../settings/schema.ts";
import { BUILT_IN_MODELS, catalogFacts, type ModelFacts, PREFERRED_MODELS } from "./catalog.ts";
import type { Connection } from "./connections.ts";
import type { Network } from "./http/network.ts";
import { fetchListing, type Listing } from "./listing.ts";

/** A picker opened twice asks once, and a model that was just pulled or released soon shows. */
const LISTING_FRESH_MS = 30_000;

const identity = ({ api, baseUrl, key }: Connection) => `${api} ${baseUrl} ${key}`;
const withoutUnknowns = (facts: object = {}) => Object.entries(facts).filter(([, value]) => value !== undefined);

/** Which models each provider has, and what is known of them. */
export function knownModels(settings: SettingsFile, network: Network) {
  const listings = new Map<string, { identity: string; at: number; listing: Listing }>();
  /** By model. A change of settings makes new connections, and a new listing starts afresh. */
  let factsOf = new WeakMap<Connection, Map<string, ModelFacts>>();

  function lastListing(connection: Connection) {
    const last = listings.get(connection.id);
    return last?.identity === identity(connection) ? last : undefined;
  }

  async function refresh(connection: Connection): Promise<void> {
    if (!connection.isUsable) throw new Error(connection.whyNoKey);
    const last = lastListing(connection);
    if (last && performance.now() - last.at < LISTING_FRESH_MS) return;
    const listing = await fetchListing(connection, network);
    listings.set(connection.id, { identity: identity(connection), at: performance.now(), listing });
    factsOf = new WeakMap();
  }

  function idsInSettings({ id }: Connection): string[] {
    const models = Object.keys(settings.current().models);
    return models.filter((model) => model.startsWith(`${id}/`)).map((model) => model.slice(id.length + 1));
  }

  const builtInIds = ({ id }: Connection) => (Object.hasOwn(BUILT_IN_MODELS, id) ? BUILT_IN_MODELS[id] : undefined);

  /** The settings override the listing, which overrides the catalog. Never uses the network. */
  function facts(connection: Connection, id: string): ModelFacts {
    const known = factsOf.get(connection) ?? new Map<string, ModelFacts>();
    const found = known.get(id) ?? layeredFacts(connection, id);
    factsOf.set(connection, known.set(id, found));
    return found;
  }

  function layeredFacts(connection: Connection, id: string): ModelFacts {
    const { contextWindow, maxOutput, vision } = settings.current().models[`${connection.id}/${id}`] ?? {};
    const layers = [catalogFacts(id), lastListing(connection)?.listing.get(id), { contextWindow, maxOutput, vision }];
    return Object.fromEntries(layers.flatMap(withoutUnknowns));
  }

  function offered(connection: Connection): Model[] {
    const listed = lastListing(connection)?.listing.keys() ?? builtInIds(connection) ?? [];
    return [...new Set([...idsInSettings(connection), ...listed])].map((id) => {
      const { name = id, contextWindow = null, maxOutput = null, vision = null, ...more } = facts(connection, id);
      const thinking = more.efforts?.length || more.thinkingTypes?.some((type) => type !== "disabled") ? true : null;
      return {
        id: `${connection.id}/${id}`,
        provider: connection.id,
        name,
        contextWindow,
        maxOutput,
        vision,
        thinking,
      };
    });
  }

  return {
    facts,

    /** A provider that cannot be asked is a problem, and still offers what is known of it. */
    async list(connections: Connection[]): Promise<ModelList> {
      const asked = connections.map((connection) =>
        refresh(connection).then(
          () => [],
          (error) => [{ provider: connection.id, message: messageOf(error) }],
        ),
      );
      const problems = (await Promise.all(asked)).flat();
      return { models: connections.flatMap(offered), problems };
    },

    /** Asks the provider only when neither the catalog nor the settings name a model for it. */
    async best(connection: Connection): Promise<string | undefined> {
      const named = builtInIds(connection)?.[0] ?? idsInSettings(connection)[0];
      if (named) return `${connection.id}/${named}`;
      await refresh(connection).catch(() => undefined);
      const ids = offered(connection).map(({ id }) => id);
      return PREFERRED_MODELS.flatMap((pattern) => ids.filter((id) => pattern.test(id)))[0] ?? ids[0];
    },
  };
}
