import * as z from "zod/mini";
import type { TriggerKind } from "../../app/contract/licks.ts";

const text = (description: string) => z.string().check(z.describe(description));

const FIELDS = {
  cron: { schedule: text("When: five cron fields, in local time") },
  fswatch: {
    path: text("Folder"),
    glob: text("Files"),
    debounce: z.coerce.string().check(z.describe("Quiet for, in ms")),
  },
  webhook: {},
};

/** The fields that an agent may fill. Whom it wakes and its secret are not among them. */
export function patchOf(kind: TriggerKind, isNew: boolean) {
  return z.partial(
    z.strictObject({ ...(isNew && { name: z.string() }), ...FIELDS[kind], message: text("Task") }),
  ) as z.ZodMiniType<Record<string, string>>;
}
