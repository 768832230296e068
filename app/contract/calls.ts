import * as z from "zod";
import type { Agent } from "./agents.ts";
import { budgetCalls } from "./budget-calls.ts";
import { type Call, call, path, rowId, to, upTo, word } from "./call.ts";
import { MODES, THINKING_LEVELS, WIRE_APIS } from "./choices.ts";
import type { Compacted, ContextBreakdown } from "./context.ts";
import { delegateCalls } from "./delegate-calls.ts";
import { attachmentCalls, blob, enclosures } from "./enclosure-calls.ts";
import type { Message } from "./enclosures.ts";
import type { EndBody, Failure } from "./entries.ts";
import type { Chat, EntryPage, HostState } from "./events.ts";
import type { ExportPart } from "./export.ts";
import { lickCalls } from "./lick-calls.ts";
import { MAX_MESSAGE_CHARS } from "./limits.ts";
import { mcpCalls } from "./mcp-calls.ts";
import { memoryCalls } from "./memory-calls.ts";
import type { Pending } from "./pending.ts";
import { previewCalls } from "./preview-calls.ts";
import type { ModelList } from "./providers.ts";
import { referenceCalls } from "./reference-calls.ts";
import { refineCalls } from "./refine-calls.ts";
import { rewindCalls } from "./rewind-calls.ts";
import { scoopCalls } from "./scoop-calls.ts";
import { screenCalls } from "./screen-calls.ts";
import { skillCalls } from "./skill-calls.ts";
import { slashCalls } from "./slash-calls.ts";
import { sprinkleCalls } from "./sprinkle-calls.ts";
import { terminalCalls } from "./terminal-calls.ts";
import type { ProjectFolders } from "./trust.ts";

const text = upTo(MAX_MESSAGE_CHARS, "A message");
/** Without `key`, the one already saved for this address stays. */
const connection = { id: word, api: z.enum(WIRE_APIS), baseUrl: path, key: z.string().max(8192).optional() };

export interface RunResult {
  /** `withdrawn`: taken back or stopped while queued. `held`: queued behind a failure that the user must mend. */
  outcome: EndBody["outcome"] | "withdrawn" | "held";
  /** The text of the run's last reply. */
  answer: string;
  failure?: Failure;
}

export interface FolderListing {
  path: string;
  parent: string | null;
  folders: string[];
  /** Only where they were asked for. */
  files?: string[];
}

/** Every call that a window or a command can make. */
export const calls = {
  ...budgetCalls,
  /** Returns the host's state and subscribes to its changes. */
  "host.open": call({}).returns<HostState>(),

  "cones.list": call({}).returns<{ cones: Agent[]; activeCone: string }>(),
  "cones.create": call({ name: word, folder: path.optional() }).returns<Agent>(),
  "cones.use": call({ to: word }).returns<Agent>(),
  "cones.rename": call({ to, name: word }).returns<Agent>(),
  "cones.archive": call({ to, archived: z.boolean() }).returns<Agent>(),
  "cones.delete": call({ to: word }).returns(),

  "agent.configure": call({
    to,
    model: word.optional(),
    thinking: z.enum(THINKING_LEVELS).optional(),
    mode: z.enum(MODES).optional(),
    folder: path.optional(),
  }).returns<Agent>(),
  /** Returns once committed. The same `requestId` again joins the first input. */
  "agent.send": call({
    to,
    text,
    enclosures,
    delivery: z.enum(["steer", "follow-up"]).default("steer"),
    requestId: word.min(1).optional(),
  }).returns<{ input: number; agent: string }>(),
  /** Returns when the agent is quiet, with the user's queued messages, oldest first. */
  "agent.stop": call({ to }).returns<{ withdrawn: string[] }>(),
  /** Reopens the last run, which failed or was stopped. */
  "agent.retry": call({ to }).returns<{ input: number; agent: string }>(),

  /** Returns when the run that took this input ends. */
  "input.wait": call({ input: rowId }).returns<RunResult>(),
  /** `toEdit` returns it to the composer, as Stop does. */
  "input.withdraw": call({ input: rowId, toEdit: z.boolean().optional() }).returns<Message>(),
  /** Says that these returned messages are now in a composer. */
  "input.collect": call({ to, inputs: z.array(rowId) }).returns(),

  "pending.list": call({}).returns<Pending[]>(),
  /** `always` is the index of one of the question's scopes. Settling twice is an error. */
  "pending.settle": call({
    id: word,
    allowed: z.boolean(),
    always: z.int().nonnegative().optional(),
    text: text.optional(),
    chosen: z.array(word).optional(),
    values: z.record(word, z.union([text, z.number(), z.boolean(), z.array(text)])).optional(),
  }).returns<Pending>(),

  "grants.revoke": call({ id: rowId }).returns(),

  /** Whether an agent's folder has a `.pi/` or `.agents/` of its own, and whether they count. */
  "trust.inspect": call({ to }).returns<ProjectFolders>(),
  "trust.set": call({ folder: path, trusted: z.boolean() }).returns(),

  /** Returns the newest page and subscribes to this chat's events. */
  "chat.open": call({ to: word }).returns<Chat>(),
  "chat.close": call({ to: word }).returns(),
  "chat.page": call({ to: word, from: rowId }).returns<EntryPage>(),
  /** One part. `exportParts` reads them all. */
  "chat.export": call({
    to,
    format: z.enum(["markdown", "json"]),
    cursor: z
      .object({
        agent: word,
        head: rowId.nullable(),
        after: z.int().min(0),
        speaking: z.boolean(),
        model: z.string().optional(),
      })
      .optional(),
  }).returns<ExportPart>(),
  "context.breakdown": call({ to }).returns<ContextBreakdown>(),
  /** Returns when the summary is written. */
  "context.compact": call({ to }).returns<Compacted>(),
  ...memoryCalls,
  ...lickCalls,
  ...scoopCalls,
  ...delegateCalls,
  ...terminalCalls,
  ...rewindCalls,
  ...refineCalls,
  ...referenceCalls,
  ...skillCalls,
  ...slashCalls,
  ...previewCalls,
  ...mcpCalls,
  ...attachmentCalls,
  ...sprinkleCalls,
  ...screenCalls,
  "blobs.read": call({ blob }).returns<{ base64: string }>(),

  "providers.save": call(connection).returns(),
  "providers.remove": call({ id: word }).returns(),
  /** Tries a connection without saving it. A failure is an error whose sentence says why. */
  "providers.test": call(connection).returns<{ models: number }>(),
  "models.list": call({}).returns<ModelList>(),

  /** The system's own dialog, where `canPickFolder`; null when it is cancelled. */
  "folders.pick": call({ from: path.optional() }).returns<string | null>(),
  /** `~` expands. */
  "folders.list": call({ path, files: z.boolean().optional() }).returns<FolderListing>(),
};

/** The only calls that an agent's command may make. Each must be harmless, or check `caller.who` itself. */
export const AGENT_CALLS: ReadonlySet<CallName> = new Set([
  "models.list",
  "usage.models",
  "usage.cost",
  "attachments.pipe",
  ...(Object.keys(delegateCalls) as CallName[]),
]);

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = z.input<(typeof calls)[Name]["input"]>;
export type CheckedInput<Name extends CallName> = z.output<(typeof calls)[Name]["input"]>;
export type CallOutput<Name extends CallName> = (typeof calls)[Name] extends Call<z.ZodRawShape, infer O> ? O : never;
