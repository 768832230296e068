import { calcPrice, findProvider, type ModelPrice, type Provider } from "@pydantic/genai-prices";

// The library fetches only when `updatePrices` is called, which nothing here does.

export interface Listed {
  /** Null if the catalog lacks the model. */
  price: ModelPrice | null;
  /** For a model that it lacks: the prices of the provider's other versions of that model. */
  relatives?: ModelPrice[];
  /** The catalog knows the provider, so its models do cost money. */
  commercial: boolean;
  /** The price depends on the date or the hour. */
  varies: boolean;
}

/**
 * A provider is known by its address, or by its exact name, as one behind a gateway is. A model's id
 * alone never gives a price: the same weights cost different sums in different places.
 */
export function lookUp(providerName: string, baseUrl: string, model: string, at: number): Listed {
  const named = findProvider({ providerId: providerName });
  const provider =
    findProvider({ providerApiUrl: baseUrl }) ?? (named?.id === providerName.toLowerCase() ? named : undefined);
  const found = provider && calcPrice({}, model, { providerId: provider.id, timestamp: new Date(at) });
  // A free model lists no price at all. One that is sold only by the hour or the page is unknown to us.
  const byToken = found && (Object.keys(found.model_price).length === 0 || "input_mtok" in found.model_price);
  return {
    price: byToken ? found.model_price : null,
    relatives: provider && !byToken ? relativesOf(provider, model) : undefined,
    commercial: provider !== undefined,
    varies: Array.isArray(found?.model.prices),
  };
}

/** `claude-opus-5-6` and `claude-opus-4-1` are one line, and so are `gpt-6.2-sol` and `gpt-6-sol`. */
const lineOf = (id: string) => id.toLowerCase().replace(/-[\d.]+(?=-|$)/g, "");

function relativesOf({ models }: Provider, model: string): ModelPrice[] {
  return models
    .filter(({ id }) => lineOf(id) === lineOf(model))
    .flatMap(({ prices }): ModelPrice[] => (Array.isArray(prices) ? prices.map((dated) => dated.prices) : [prices]))
    .filter((price) => "input_mtok" in price);
}
