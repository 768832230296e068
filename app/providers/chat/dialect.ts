import type { ThinkingLevel } from "../../contract/choices.ts";
import { gptVersion, nearestEffort } from "../catalog.ts";
import { isOpenRouter } from "../endpoint.ts";
import type { WireModel } from "../format.ts";

export type Dialect = "openai" | "openrouter" | "deepseek" | "gemini" | "mistral" | "plain";

/** The ids of each maker's own service, which also reach it through a gateway. Local copies are named otherwise. */
const DIALECTS: [id: RegExp, dialect: Dialect][] = [
  [/^(gpt-\d|o\d)/, "openai"],
  [/^deepseek-(flash|chat|reasoner|v\d[\w-]*)$/, "deepseek"],
  [/^(models\/)?gemini-/, "gemini"],
  [/^(mi|magi|mini|code|dev)stral-.*(latest|\d{4})$/, "mistral"],
];

export function dialectOf({ endpoint, id }: WireModel): Dialect {
  if (isOpenRouter(endpoint)) return "openrouter";
  if (endpoint.baseUrl.startsWith("https://api.mistral.ai/")) return "mistral";
  return DIALECTS.find(([pattern]) => pattern.test(id))?.[1] ?? "plain";
}

/** A model's own ceiling is not sent: many servers count it against the window, or against the account's credit. */
export function ceilingField(dialect: Dialect, tokens: number | undefined): object {
  return { [dialect === "openai" ? "max_completion_tokens" : "max_tokens"]: tokens };
}

export function fixedFields(dialect: Dialect, { id }: WireModel): object {
  return {
    // Mistral refuses the field, and reports usage unasked.
    stream_options: dialect === "mistral" ? undefined : { include_usage: true },
    // Claude caches only when asked to.
    cache_control: dialect === "openrouter" && id.startsWith("anthropic/") ? { type: "ephemeral" } : undefined,
  };
}

/** A model not known to take an effort is sent none, because servers refuse what they do not know. */
export function thinkingFields(dialect: Dialect, { id, facts }: WireModel, level: ThinkingLevel, hasTools: boolean) {
  if (dialect === "deepseek") return level === "off" ? { thinking: { type: "disabled" } } : {};
  // OpenRouter translates for each model, but refuses to turn off one that must think.
  if (dialect === "openrouter") return level === "off" ? {} : { reasoning: { effort: level } };
  // In this format these versions refuse tools while reasoning.
  const version = gptVersion(id);
  if (hasTools && version >= 5.4 && version <= 6.1)
    return { reasoning_effort: facts.efforts?.find((effort) => effort === "none") };
  return { reasoning_effort: nearestEffort(level, facts.efforts) };
}
