import * as z from "zod";
import { budgetsSchema, ratesSchema } from "../contract/budget-calls.ts";
import { MODES, THINKING_LEVELS, WIRE_APIS } from "../contract/choices.ts";
import { roleFields } from "../roles/fields.ts";

const anyCase = <const Words extends readonly string[]>(words: Words) =>
  z.string().trim().toLowerCase().pipe(z.enum(words));
const count = z.int().positive();

export const modelId = z
  .string()
  .trim()
  .regex(/^[^/\s]+\/\S.*$/, "write it as provider/model");

export const settingsSchema = z.object({
  model: modelId.optional(),
  thinking: anyCase(THINKING_LEVELS).default("medium"),
  mode: anyCase(MODES).default("auto"),
  providers: z
    .record(
      z.string(),
      z.strictObject({
        api: anyCase(WIRE_APIS).optional(),
        baseUrl: z.url({ protocol: /^https?$/ }).optional(),
        apiKeyEnv: z.string().optional(),
        maxConcurrent: count.optional(),
      }),
    )
    .default({}),
  models: z
    .record(
      z.string(),
      z.strictObject({
        contextWindow: count.optional(),
        maxOutput: count.optional(),
        vision: z.boolean().optional(),
        usdPerMillion: ratesSchema.optional(),
      }),
    )
    .default({}),
  budgets: budgetsSchema.prefault({}),
  compact: z
    .strictObject({
      at: z.int().nonnegative().nullable().default(200_000),
      buffer: z.int().nonnegative().default(13_000),
    })
    .prefault({}),
  subagents: z
    .strictObject({
      maxLiveScoops: count.default(16),
      maxPerTurn: count.default(64),
      agentOverrides: z.record(z.string(), roleFields).default({}),
    })
    .prefault({}),
  programs: z
    .strictObject({ maxSteps: count.default(12), maxCalls: count.default(64), atOnce: count.max(64).default(4) })
    .prefault({}),
  journal: z.strictObject({ maxMegabytes: count.default(2048), maxDays: count.default(30) }).prefault({}),
  webhookPort: z.int().min(0).max(65_535).default(7424),
  mcpServers: z.record(z.string(), z.looseObject({})).default({}),
  limits: z.strictObject({ maxRounds: count.default(200), stallMs: count.default(300_000) }).prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;

export interface SettingsFile {
  /** The last good settings. A new object after each change. */
  current(): Settings;
  /** Sets one value, or removes it when `undefined`, keeping the user's comments and layout. */
  set(path: string[], value: unknown): Promise<void>;
  onChange(listener: () => void): void;
  close(): void;
}
