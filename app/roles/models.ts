import { ParlorError } from "../contract/errors.ts";
import type { Model } from "../contract/providers.ts";
import type { Providers } from "../providers/providers.ts";

/** An error names this many models; some providers list hundreds. */
const MAX_NAMED = 24;

const wordsOf = (id: string): string[] => id.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
const ownId = ({ id, provider }: Model) => id.slice(provider.length + 1);

/**
 * The `provider/model` that a name stands for: a full id, an id without its provider, or a family such as `haiku`.
 * No name is the inherited model. A name that matches nothing is an error, never another model.
 */
export async function resolveModel<Inherited extends string | null>(
  name: string | undefined,
  inherited: Inherited,
  providers: Pick<Providers, "list" | "models">,
): Promise<string | Inherited> {
  const wanted = name?.trim() ?? "";
  if (/^(inherit)?$/i.test(wanted) || wanted === inherited) return inherited;
  // As everywhere, a configured provider is trusted to have a model that it does not list.
  const named = providers.list().find(({ id }) => wanted.toLowerCase().startsWith(`${id.toLowerCase()}/`));
  const rest = wanted.slice(named ? named.id.length + 1 : 0);
  if (named && /\d/.test(rest)) return `${named.id}/${rest}`;

  const { models, problems } = await providers.models();
  const isNear = ({ provider }: Model) => Boolean(inherited?.startsWith(`${provider}/`));
  const offered = models.toSorted((a, b) => Number(isNear(b)) - Number(isNear(a)));
  const candidates = offered.filter(({ provider }) => !named || provider === named.id);
  const exact = candidates.find((model) => ownId(model).toLowerCase() === rest.toLowerCase());
  if (exact) return exact.id;

  const family = candidates.filter((model) => isOfFamily(ownId(model), rest));
  const [best] = family.filter(({ provider }) => provider === family[0]?.provider).sort(newestFirst);
  if (best) return best.id;
  if (named && rest) return `${named.id}/${rest}`;

  const ids = offered.slice(0, MAX_NAMED).map(({ id }) => id);
  const more = offered.length > MAX_NAMED ? `, and ${offered.length - MAX_NAMED} more that \`models\` lists` : "";
  const choices = ids.length > 0 ? `The models are: ${ids.join(", ")}${more}.` : "No provider offers any.";
  const sentences = [`No model matches "${wanted}".`, choices, ...problems.map(({ message }) => message)];
  throw new ParlorError("not-found", sentences.join(" "));
}

/** Whole words, side by side: `sonnet` and `sonnet-5.6` fit `claude-sonnet-5-6`, and `son` and `5` do not. */
function isOfFamily(id: string, family: string): boolean {
  return /[a-z]/i.test(family) && ` ${wordsOf(id).join(" ")} `.includes(` ${wordsOf(family).join(" ")} `);
}

/** By version; among equals the plainest id, so not a dated snapshot or a `-mini`. */
function newestFirst(a: Model, b: Model): number {
  return versionOf(b).localeCompare(versionOf(a), "en", { numeric: true }) || a.id.length - b.id.length;
}

/** The first short numbers in an id. Dates and sizes such as `70b` are not versions. */
function versionOf(model: Model): string {
  const undated = ownId(model).replace(/\d{4}-\d\d-\d\d|\d{3,}|(?<![\d.])[\d.]+b\b/gi, "");
  return /\d+([.-]\d+)*/.exec(undated)?.[0].replaceAll("-", ".") ?? "";
}
