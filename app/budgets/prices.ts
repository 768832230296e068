import type { ModelPrice } from "@pydantic/genai-prices";
import type { Provider } from "../contract/providers.ts";
import type { Rates } from "../contract/usage.ts";
import type { Core } from "../engine/core.ts";
import { isLoopback } from "../providers/address.ts";
import type { Usage } from "../providers/types.ts";
import type { Listed } from "./price-catalog.ts";

/** The dearest of each kind in the catalog. Written out so that it holds before that is loaded; a test compares them. */
export const HIGHEST_RATES: Rates = { input: 150, output: 600, cacheRead: 37.5, cacheWrite: 150 };
export const FREE: Rates = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export interface Price {
  /** What budgets charge. */
  rates: Rates;
  /** Whether that is also what it costs. */
  known: boolean;
}

export type Prices = ReturnType<typeof createPrices>;

export function costAt(rates: Rates, { input, cacheRead, cacheWrite, output }: Usage): number {
  const fresh = Math.max(0, input - cacheRead - cacheWrite);
  return (
    (fresh * rates.input + cacheRead * rates.cacheRead + cacheWrite * rates.cacheWrite + output * rates.output) / 1e6
  );
}

/**
 * The settings override the catalog. The catalog takes 40 ms to load, so what it last said of each model
 * is kept in the store, and stands in until a reply has been received.
 */
export function createPrices(core: Core, providers: () => Provider[]) {
  const stored = core.facts.get("prices") ?? {};
  const current = new Map<string, Listed>();
  let catalog: typeof import("./price-catalog.ts") | undefined;

  function locate(model: string) {
    const [name = ""] = model.split("/", 1);
    const baseUrl = providers().find(({ id }) => id === name)?.baseUrl ?? "";
    return { name, baseUrl, id: model.slice(name.length + 1), key: `${baseUrl} ${model}` };
  }

  function listingOf({ name, baseUrl, id, key }: ReturnType<typeof locate>): Listed | undefined {
    if (!catalog) return stored[key] && JSON.parse(stored[key]);
    const listed = current.get(key) ?? catalog.lookUp(name, baseUrl, id, core.clock.now());
    if (!listed.varies) current.set(key, listed);
    return listed;
  }

  function isLocal(model: string): boolean {
    const address = URL.parse(locate(model).baseUrl);
    return address !== null && isLoopback(address);
  }

  const fromSettings = (model: string) => core.settings().models[model]?.usdPerMillion;

  return {
    isLocal,
    /** The settings give it a price, so it never needs the catalog. */
    isSet: (model: string) => fromSettings(model) !== undefined,

    async load() {
      catalog ??= await import("./price-catalog.ts");
    },

    /** False while `of` can only give the highest price that the model might have. */
    canTell: (model: string) => Boolean(catalog ?? fromSettings(model) ?? stored[locate(model).key]),

    /** A long prompt may put the whole request in a dearer tier. */
    of(model: string, inputTokens: number): Price {
      const own = fromSettings(model);
      if (own) return { rates: withCacheRates(own), known: true };
      const place = locate(model);
      const listed = listingOf(place);
      if (listed?.price) return { rates: ratesIn(listed.price, inputTokens), known: true };
      // A commercial provider on loopback is a proxy: budgets let it pass, but nobody can say that it is free.
      if (listed && isLocal(model)) return { rates: FREE, known: !listed.commercial };
      // The dearest of all would spend a day's default budget on a few dozen rounds of each newly released model.
      const relatives = listed?.relatives?.map((price) => ratesIn(price, inputTokens)) ?? [];
      return { rates: relatives.length > 0 ? relatives.reduce(dearer) : HIGHEST_RATES, known: false };
    },

    /** Within a transaction. */
    remember(model: string) {
      if (!catalog) return;
      const place = locate(model);
      const listed = JSON.stringify(listingOf(place));
      if (stored[place.key] === listed) return;
      stored[place.key] = listed;
      core.facts.set("prices", stored);
    },
  };
}

function dearer(a: Rates, b: Rates): Rates {
  const most = (kind: keyof Rates) => Math.max(a[kind], b[kind]);
  return { input: most("input"), output: most("output"), cacheRead: most("cacheRead"), cacheWrite: most("cacheWrite") };
}

/** Without a price of their own, cached tokens cost what others do. */
function withCacheRates(given: Pick<Rates, "input" | "output"> & Partial<Rates>): Rates {
  const { input, output, cacheRead = input, cacheWrite = input } = given;
  return { input, output, cacheRead, cacheWrite };
}

function ratesIn(price: ModelPrice, inputTokens: number): Rates {
  function rate(kind: string): number | undefined {
    const listed = price[`${kind}_mtok`];
    if (typeof listed !== "object") return listed;
    return listed.tiers.findLast(({ start }) => inputTokens > start)?.price ?? listed.base;
  }
  return withCacheRates({
    input: rate("input") ?? 0,
    output: rate("output") ?? 0,
    cacheRead: rate("cache_read"),
    cacheWrite: rate("cache_write"),
  });
}
