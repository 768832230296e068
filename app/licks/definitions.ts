import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { DEBOUNCE_MS, type TriggerKind } from "../contract/licks.ts";

// A trigger is a schedule, a watch or a webhook. Its definition is what its file says.

/** A message is repeated with every lick; a longer brief belongs in a file that it names. */
const MAX_MESSAGE_CHARS = 10_000;

export const message = z
  .string()
  .max(MAX_MESSAGE_CHARS, `a message holds at most ${MAX_MESSAGE_CHARS} characters; put the rest in a file`);

const addressed = { target: z.string().trim().default("cone"), message: message.default("") };
const debounceRange = `give milliseconds, from ${DEBOUNCE_MS.min} to ${DEBOUNCE_MS.max}`;

export const FILE_SCHEMAS = {
  fswatch: z.strictObject({
    path: z
      .string("give the folder or file to watch")
      .max(4096)
      .regex(/^[^\0]+$/, "give the folder or file to watch"),
    glob: z.string().trim().min(1).max(512).default("**"),
    ...addressed,
    debounce: z
      .number("give milliseconds as a number, without quotes")
      .min(DEBOUNCE_MS.min, debounceRange)
      .max(DEBOUNCE_MS.max, debounceRange)
      .default(DEBOUNCE_MS.usual),
    removals: z.boolean("give true or false, without quotes").optional(),
  }),
  webhook: z.strictObject({ ...addressed, secret: z.string().min(1, "give one, or leave the key out").optional() }),
};

interface Common {
  name: string;
  /** Where it is, for a sentence: `crontab, line 3`. */
  place: string;
  /** As typed. */
  target: string;
  message: string;
}

export type Definition =
  | (Common & { kind: "cron"; schedule: string })
  | (Common & { kind: "fswatch" } & z.output<typeof FILE_SCHEMAS.fswatch>)
  | (Common & { kind: "webhook" } & z.output<typeof FILE_SCHEMAS.webhook>);

export type Named = Pick<Definition, "kind" | "name">;

export interface Problem {
  kind: TriggerKind;
  /** Within licks/. */
  file: string;
  /** A sentence that names the file, the line and the cause. */
  text: string;
  /** Tells it from another with the same cause, wherever its line moves to. */
  about?: string;
  /** Nobody mistyped anything, so it is not worth a run. */
  quiet?: true;
}

export const FOLDERS = { fswatch: "watches", webhook: "webhooks" } as const;

/** Also the origin of the work that it sets going. */
export const keyOf = ({ kind, name }: Named) => `${kind}:${name}`;
export const fileOf = ({ kind, name }: Named) => (kind === "cron" ? "crontab" : `${FOLDERS[kind]}/${name}.json`);

export function checkName(name: string): string {
  if (/^[a-z0-9][a-z0-9._-]{0,63}$/.test(name)) return name;
  throw new ParlorError(
    "invalid",
    `"${name.slice(0, 80)}" is not a valid name. Use up to 64 lower-case letters, digits, dots, dashes and underscores, beginning with a letter or digit.`,
  );
}
