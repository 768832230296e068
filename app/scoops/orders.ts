import { join } from "node:path";
import { setAgentBudget } from "../budgets/scopes.ts";
import { checkFolder, checkNameText } from "../cones/cones.ts";
import type { ThinkingLevel } from "../contract/choices.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Budget } from "../contract/usage.ts";
import type { Invocation } from "../engine/handles.ts";
import type { Call } from "../engine/tool.ts";
import { resolveTyped } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import type { Providers } from "../providers/providers.ts";
import { resolveModel } from "../roles/models.ts";
import type { Role } from "../roles/role.ts";
import type { Roles } from "../roles/roles.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Counter } from "./counter.ts";
import { type Order, startScoop } from "./life.ts";
import type { Reach, ScoopRow } from "./scoop-rows.ts";

export interface Suppliers {
  roles: Roles;
  providers: Providers;
}

/** A scoop as someone asks for it. Whatever is left out comes from its role, or else its creator. */
export interface Wishes {
  name: string;
  role?: string;
  model?: string;
  thinking?: ThinkingLevel;
  /** Where it works, and what relative paths are relative to. */
  folder?: string;
  visiblePaths?: string[];
  writablePaths?: string[];
  allowedCommands?: string[];
  network?: boolean;
  budget?: Budget;
  oneShot?: boolean;
  noEscalate?: boolean;
}

export type Orders = ReturnType<typeof openOrders>;

/** The one way to start a scoop, for tools, the rail and the `agent` command alike. */
export function openOrders(counter: Counter, { roles, providers }: Suppliers) {
  const { home } = counter;

  function reachOf(wishes: Wishes, role: Role | undefined, folder: string, creator: AgentRow): Reach {
    const resolve = (paths: string[]) => paths.map((path) => realOrSame(resolveTyped(path, folder, home)));
    const shared = join(home.root, "shared");
    if (role?.writes === "nothing" && wishes.writablePaths?.length) {
      throw new ParlorError(
        "invalid",
        `The role ${role.name} only reads. Choose another, or give it no writable paths.`,
      );
    }
    const usualWritable = { nothing: [], "own-folder": [shared], "cone-folder": [shared, folder] }[
      role?.writes ?? "own-folder"
    ];
    const commands = wishes.allowedCommands ?? role?.allowedCommands;
    return {
      visible: resolve(wishes.visiblePaths ?? [creator.folder, folder, shared]),
      writable: resolve(wishes.writablePaths ?? usualWritable),
      commands: commands?.includes("*") ? undefined : commands,
      network: wishes.network ?? false,
    };
  }

  return {
    /**
     * Does all that can wait or fail slowly, and returns the step that starts the scoop inside a transaction.
     * `asker` is the call that a request for approval would park; without one, it is the user who asks.
     */
    async take(creator: AgentRow, wishes: Wishes, asker?: Call): Promise<(by: Invocation) => ScoopRow> {
      const folder = wishes.folder === undefined ? creator.folder : await checkFolder(home, wishes.folder);
      const role = wishes.role?.trim() ? await roles.find(wishes.role, creator.folder) : undefined;
      const order: Order = {
        name: checkNameText(wishes.name.trim() || (role?.name ?? "scoop"), "scoop"),
        folder,
        model: await resolveModel(wishes.model ?? role?.model, creator.model, providers),
        thinking: wishes.thinking ?? role?.thinking ?? creator.thinking,
        parent: creator.id,
        oneShot: wishes.oneShot,
        writesOwnFolder: wishes.writablePaths === undefined && role?.writes !== "nothing",
        brief: {
          role: role ? { name: role.name, prompt: role.prompt, systemPromptMode: role.systemPromptMode } : null,
          tools: role?.tools,
          reach: reachOf(wishes, role, folder, creator),
          noEscalate: wishes.noEscalate,
        },
      };
      void asker;
      return (by) => {
        const scoop = startScoop(counter, by, order);
        // Even without a budget of its own, it spends its creator's.
        setAgentBudget(counter.core, scoop.id, wishes.budget ?? {}, creator.id);
        return scoop;
      };
    },
  };
}
