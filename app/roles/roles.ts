import { join } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import type { Home } from "../home.ts";
import type { SettingsFile } from "../settings/schema.ts";
import { BUILT_IN_ROLES } from "./built-in.ts";
import { createDiscovery } from "./discover.ts";
import { roleName } from "./fields.ts";
import { type Broken, describeBroken } from "./remembering-reader.ts";
import { type Definition, type Role, toRole } from "./role.ts";
import { nameOfFile } from "./role-file.ts";

export type Roles = ReturnType<typeof openRoles>;

interface RolesOptions {
  home: Home;
  settings: Pick<SettingsFile, "current">;
  isTrusted(folder: string): boolean;
}

/** An error names this many roles; a large collection would bury the sentence. */
const MAX_NAMED = 40;

const normalName = (name: string) => roleName.safeParse(name).data ?? name;

/** The roles that an agent working in some folder can give its scoops. Always as the files are now. */
export function openRoles({ home, settings, isTrusted }: RolesOptions) {
  const discovery = createDiscovery();

  /** Lowest precedence first. */
  async function readLayers(folder: string): Promise<(Definition | Broken)[][]> {
    const piFolder = join(home.user, ".pi", "agent", "agents");
    const folders = [
      piFolder,
      join(home.root, "agents"),
      ...(isTrusted(folder) ? [join(folder, ".pi", "agents")] : []),
    ];
    const [packaged, ...own] = await Promise.all([
      discovery.inPackages(join(home.root, "node_modules")),
      ...folders.map((folder) => discovery.inFolder(folder)),
    ]);
    return [BUILT_IN_ROLES, ...packaged, ...own];
  }

  async function load(folder: string) {
    const problems: string[] = [];
    const definitions = new Map<string, Definition>();
    /** Why a name that someone may well ask for gives no role. */
    const unusable = new Map<string, string>();

    // From the top, so that the first to claim a name keeps it. A broken file claims its own: what it was
    // written to replace, perhaps with less authority, must not quietly stand in for it.
    for (const layer of (await readLayers(folder)).reverse()) {
      const claimedAbove = new Set([...definitions.keys(), ...unusable.keys()]);
      for (const found of layer) {
        if ("cause" in found) {
          const problem = describeBroken(found);
          problems.push(problem);
          if (/\.md$/i.test(found.path)) unusable.set(normalName(nameOfFile(found.path)), problem);
        } else if (!claimedAbove.has(found.name)) {
          const twin = definitions.get(found.name);
          if (twin) problems.push(`${found.source}: the name ${found.name} is already taken by ${twin.source}.`);
          else definitions.set(found.name, found);
        }
      }
    }

    for (const [written, override] of Object.entries(settings.current().subagents.agentOverrides)) {
      const name = normalName(written);
      const definition = definitions.get(name);
      if (definition) definitions.set(name, { ...definition, ...override });
    }

    const roles: Role[] = [];
    for (const definition of definitions.values()) {
      if (definition.disabled) unusable.set(definition.name, "It is disabled.");
      else roles.push(toRole(definition));
    }
    return { roles: roles.sort((a, b) => rank(a) - rank(b)), problems, unusable };
  }

  return {
    /** The five standard names come first, and then the rest by precedence. */
    async list(folder: string): Promise<{ roles: Role[]; problems: string[] }> {
      const { roles, problems } = await load(folder);
      return { roles, problems };
    },

    async find(nameOrAlias: string, folder: string): Promise<Role> {
      const { roles, unusable } = await load(folder);
      const wanted = normalName(nameOrAlias);
      const exact = roles.find(({ name }) => name === wanted);
      if (exact) return exact;

      const why = unusable.get(wanted);
      const aliased = why ? [] : roles.filter(({ aliases }) => aliases.includes(wanted));
      const [role, rival] = aliased;
      if (rival)
        throw new ParlorError("invalid", `"${wanted}" is an alias of several roles. Use one of: ${names(aliased)}.`);
      if (role) return role;
      const cause = why ? `The role "${wanted}" cannot be used. ${why}` : `There is no role named "${nameOrAlias}".`;
      throw new ParlorError("not-found", `${cause} The roles are: ${names(roles) || "none"}.`);
    },
  };
}

function rank(role: Role): number {
  const index = BUILT_IN_ROLES.findIndex(({ name }) => name === role.name);
  return index < 0 ? BUILT_IN_ROLES.length : index;
}

function names(roles: Role[]): string {
  const shown = roles.slice(0, MAX_NAMED).map(({ name }) => name);
  return shown.join(", ") + (roles.length > MAX_NAMED ? `, and ${roles.length - MAX_NAMED} more` : "");
}
