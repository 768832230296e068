import type { Command } from "commander";
import { addCompact } from "./commands/compact.ts";
import { addCones } from "./commands/cones.ts";
import { addConfigure } from "./commands/configure.ts";
import { addCost } from "./commands/cost.ts";
import { addExport } from "./commands/export.ts";
import { addLicks } from "./commands/licks.ts";
import { addModels } from "./commands/models.ts";
import { addNew } from "./commands/new.ts";
import { addPending } from "./commands/pending.ts";
import { addRefinements } from "./commands/refinements.ts";
import { addRetry } from "./commands/retry.ts";
import { addRewind } from "./commands/rewind.ts";
import { addSearch } from "./commands/search.ts";
import { addSend } from "./commands/send.ts";
import { addStop } from "./commands/stop.ts";

/** The commands that only talk to a host. They start quickly because they load no schema, store or engine. */
export function addClientCommands(program: Command): void {
  for (const add of [
    addSend,
    addStop,
    addRetry,
    addNew,
    addRewind,
    addPending,
    addConfigure,
    addCones,
    addLicks,
    addModels,
    addCost,
    addCompact,
    addRefinements,
    addSearch,
    addExport,
  ])
    add(program);
}
