import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { attachedFolder } from "../attachments/copies.ts";
import { setAgentBudget } from "../budgets/scopes.ts";
import { checkFolder } from "../cones/check-folder.ts";
import { checkNameText } from "../cones/names.ts";
import type { ThinkingLevel } from "../contract/choices.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Budget } from "../contract/usage.ts";
import type { Invocation } from "../engine/handles.ts";
import { resolveTyped } from "../home.ts";
import type { Reach } from "../policy/narrow.ts";
import { isInside, realOrSame } from "../policy/paths.ts";
import type { Policy } from "../policy/policy.ts";
import type { Providers } from "../providers/providers.ts";
import { resolveModel } from "../roles/models.ts";
import type { Role } from "../roles/role.ts";
import type { Roles } from "../roles/roles.ts";
import type { AgentRow } from "../store/agents.ts";
import { holdNewFolder } from "../tools/verified-open.ts";
import { type Asker, demandWithin } from "./authority.ts";
import type { ScoopContext } from "./context.ts";
import { toolsFor } from "./given-tools.ts";
import { type Order, startScoop } from "./life.ts";
import type { ScoopRow } from "./scoop-rows.ts";

export interface Suppliers {
  roles: Roles;
  providers: Providers;
  policy: Policy;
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
  /** Besides the lists above, or their defaults. */
  alsoVisible?: string[];
  alsoWritable?: string[];
  allowedCommands?: string[];
  /** `full` is all that its creator could give it, whatever its role lists. */
  tools?: string[] | "full";
  /** MCP servers, or `server/tool`, besides. */
  mcp?: string[];
  network?: boolean;
  budget?: Budget;
  oneShot?: boolean;
  /** The one-shot that is continued, under these wishes. */
  resumes?: string;
  noEscalate?: boolean;
  systemPrompt?: string;
  minimal?: boolean;
}

export type Orders = ReturnType<typeof openOrders>;

/** The one way to start a scoop, for tools, the rail and the `agent` command alike. */
export function openOrders(context: ScoopContext, { roles, providers, policy }: Suppliers) {
  const { home } = context;

  function reachOf(wishes: Wishes, role: Role | undefined, folder: string, creator: AgentRow): Reach {
    const resolve = (paths: string[], more: string[] = []) => [
      ...new Set([...paths, ...more].map((path) => realOrSame(resolveTyped(path, folder, home)))),
    ];
    const shared = join(home.root, "shared");
    if (role?.writes === "nothing" && (wishes.writablePaths?.length || wishes.alsoWritable?.length)) {
      throw new ParlorError(
        "invalid",
        `The role ${role.name} only reads. Choose another, or give it no writable paths.`,
      );
    }
    const usualWritable = { nothing: [], "own-folder": [shared], "cone-folder": [shared, folder] }[
      role?.writes ?? "own-folder"
    ];
    const above = context.scoops.get(creator.id)?.brief.reach;
    const commands = wishes.allowedCommands ?? role?.allowedCommands ?? above?.commands;
    // What was not asked for by name is simply left out where the creator lacks it.
    const inherited = (paths: string[], bounds = ["/"]) =>
      resolve(paths).filter((path) => bounds.some((bound) => isInside(bound, path)));
    const usualVisible = [
      ...(above?.visible ?? [creator.folder, shared]),
      attachedFolder(home, creator.id),
      ...inherited([folder], above && [...above.visible, ...above.writable]),
    ];
    return {
      visible: resolve(wishes.visiblePaths ?? usualVisible, wishes.alsoVisible),
      writable: resolve(wishes.writablePaths ?? inherited(usualWritable, above?.writable), wishes.alsoWritable),
      commands: commands?.includes("*") ? undefined : commands,
      network: wishes.network ?? false,
    };
  }

  return {
    /**
     * Does all that can wait or fail slowly, and returns the step that starts the scoop inside a transaction.
     * `asker` is the call that a request for approval would park; without one, it is the user who asks.
     */
    async take(creator: AgentRow, wishes: Wishes, asker?: Asker): Promise<(by: Invocation) => ScoopRow> {
      const folder = wishes.folder === undefined ? creator.folder : await checkFolder(home, wishes.folder);
      const role = wishes.role?.trim() ? await roles.find(wishes.role, creator.folder) : undefined;
      const order: Order = {
        name: checkNameText(wishes.name.trim() || (role?.name ?? "scoop"), "scoop"),
        folder,
        model: await resolveModel(wishes.model ?? role?.model, creator.model, providers),
        thinking: wishes.thinking ?? role?.thinking ?? creator.thinking,
        parent: creator.id,
        oneShot: wishes.oneShot,
        resumes: wishes.resumes,
        writesOwnFolder: wishes.writablePaths === undefined && role?.writes !== "nothing",
        brief: {
          role: role ? { name: role.name, prompt: role.prompt, systemPromptMode: role.systemPromptMode } : null,
          tools: toolsFor(context, wishes, role, creator),
          reach: reachOf(wishes, role, folder, creator),
          noEscalate: wishes.noEscalate || context.scoops.get(creator.id)?.brief.noEscalate,
          systemPrompt: wishes.systemPrompt,
          minimal: wishes.minimal,
          keepRounds: role?.keepRounds,
        },
      };
      if (asker) order.brief.reach = await demandWithin(context, policy, order.brief.reach, asker);
      return (by) => {
        const scoop = startScoop(context, by, order);
        // Even without a budget of its own, it spends its creator's.
        setAgentBudget(context.core, scoop.id, wishes.budget ?? {}, creator.id);
        if (creator.mode !== "plan") context.core.store.afterCommit(() => makeFolders(order.brief.reach.writable));
        return scoop;
      };
    },
  };
}

/** A sandbox can only be given what exists. A missing path with an extension is taken for a file, which tools can make. */
function makeFolders(paths: string[]): void {
  // A command may have put a link on the way since the paths were checked.
  for (const path of paths) if (!extname(path) && !existsSync(path)) holdNewFolder(path, () => {})[Symbol.dispose]();
}
