import type { ThinkingLevel, WireApi } from "../contract/choices.ts";

/** Weakest first. */
export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh"] as const;
export type Effort = (typeof EFFORTS)[number];

export const THINKING_TYPES = ["adaptive", "enabled", "disabled", "between_tools"] as const;

/** What is known of a model. A missing field is unknown. */
export interface ModelFacts {
  name?: string;
  contextWindow?: number;
  maxOutput?: number;
  vision?: boolean;
  pdf?: boolean;
  /** The reasoning efforts it accepts, weakest first. */
  efforts?: readonly Effort[];
  /** The `thinking.type` values it accepts in the Anthropic format. */
  thinkingTypes?: readonly (typeof THINKING_TYPES)[number][];
}

/** Offered when a built-in provider cannot be asked. Each one's first is its default. */
export const BUILT_IN_MODELS: Record<string, string[]> = {
  anthropic: ["claude-opus-5-6", "claude-sonnet-5-6", "claude-fable-5-2", "claude-haiku-5-5", "claude-haiku-4-5"],
  openai: ["gpt-6.2-sol", "gpt-6.3-astra", "gpt-6.1-terra", "gpt-6-luna"],
};

/** Another provider's default is the first of these that it lists. */
export const PREFERRED_MODELS = [
  /claude-opus-5[-.]6$/,
  /gpt-6\.2-sol$/,
  /deepseek-flash$/,
  /gemini-3\.8-flash$/,
  /grok-4\.7$/,
  /mistral-medium-latest$/,
  /gpt-oss-120b$/,
];

const UP_TO_HIGH = ["low", "medium", "high"] as const;
const UP_TO_XHIGH = [...UP_TO_HIGH, "xhigh"] as const;

const OTHER_MODELS: [id: RegExp, facts: ModelFacts][] = [
  [/^o[134](-mini|-pro)?(-\d{4}|$)/, { contextWindow: 200_000, maxOutput: 100_000, efforts: UP_TO_HIGH }],
  [/^deepseek-(flash|v4-pro)$/, { contextWindow: 1_000_000, maxOutput: 384_000 }],
  [/^gemini-3/, { contextWindow: 1_048_576, maxOutput: 65_536, vision: true, efforts: UP_TO_HIGH }],
  [/^grok-4\.7/, { contextWindow: 500_000 }],
  [/^mistral-medium-latest$/, { contextWindow: 262_144, vision: true }],
  [/^openai\/gpt-oss-120b$/, { contextWindow: 131_072, maxOutput: 65_536, vision: false, efforts: UP_TO_HIGH }],
  // Served locally, its window is whatever the server was started with.
  [/gpt-oss/, { vision: false, efforts: UP_TO_HIGH }],
];

/** Goes by version, so that a model newer than this file is treated like the newest it knows. */
function claudeFacts(line: string, version: number): ModelFacts {
  if (version < 4.6) {
    const maxOutput = line === "opus" && version < 4.5 ? 32_000 : 64_000;
    return { contextWindow: 200_000, maxOutput, vision: true, thinkingTypes: ["enabled", "disabled"] };
  }
  const canStop = line === "haiku" ? version <= 5.5 : /opus|sonnet/.test(line) && version < 5.5;
  const pauses = line === "sonnet" && version === 5.5;
  return {
    contextWindow: 1_000_000,
    maxOutput: 128_000,
    vision: true,
    efforts: version === 4.6 ? UP_TO_HIGH : UP_TO_XHIGH,
    thinkingTypes: canStop ? ["adaptive", "disabled"] : pauses ? ["adaptive", "between_tools"] : ["adaptive"],
  };
}

function gptEfforts(id: string, version: number): readonly Effort[] | undefined {
  if (version < 5 || id.includes("-chat")) return undefined;
  if (id.includes("-pro")) return ["high"];
  const efforts = version < 5.2 ? UP_TO_HIGH : UP_TO_XHIGH;
  if (/astra|codex/.test(id) || (id.includes("sol") && version >= 6.1)) return efforts;
  return [version === 5 ? "minimal" : "none", ...efforts];
}

/** The number in `gpt-6.2-sol`; NaN for any other model. */
export function gptVersion(id: string): number {
  return Number(/^gpt-(\d(\.\d)?)/.exec(id)?.[1]);
}

/** `id` is the provider's own, without `provider/`. */
export function catalogFacts(id: string): ModelFacts {
  const [, line, major, minor = 0] = /claude-([a-z]+)-(\d)(?:[-.](\d)(?!\d))?/.exec(id) ?? [];
  if (line) return claudeFacts(line, Number(`${major}.${minor}`));
  const version = gptVersion(id);
  if (version >= 6)
    return { contextWindow: 1_050_000, maxOutput: 128_000, vision: true, efforts: gptEfforts(id, version) };
  if (version) return { efforts: gptEfforts(id, version) };
  return OTHER_MODELS.find(([pattern]) => pattern.test(id))?.[1] ?? {};
}

/** Where no listing says, only the makers' own formats are trusted with one: most Chat servers refuse a file. */
export function takesPdf(api: WireApi, id: string, { pdf, vision }: ModelFacts): boolean {
  if (vision === false) return false;
  return pdf ?? (api === "anthropic" ? id.includes("claude-") : api === "openai-responses" && gptVersion(id) >= 5);
}

/** The weakest accepted effort that is at least what was asked for, or else the strongest. */
export function nearestEffort(level: ThinkingLevel, accepted: readonly Effort[] = []): Effort | undefined {
  const wanted = EFFORTS.indexOf(level === "off" ? "none" : level);
  return accepted.find((effort) => EFFORTS.indexOf(effort) >= wanted) ?? accepted.at(-1);
}
