import { ParlorError } from "../contract/errors.ts";
import { groupsOf, toolsOf } from "../engine/core.ts";
import { prefixOf } from "../mcp/names.ts";
import type { Role } from "../roles/role.ts";
import { isMcp, offersTool, readEntry } from "../roles/tools.ts";
import type { AgentRow } from "../store/agents.ts";
import { coneOf } from "../store/agents.ts";
import type { ScoopContext } from "./context.ts";
import type { Wishes } from "./orders.ts";

/** These concern the user's own conversation. */
export const CONES_ONLY = /^(lick_|goal$|remember$|propose_plan$)/;

/** The tools of a new scoop. Never one that its creator lacks, nor an MCP tool that nobody named. */
export function toolsFor(
  { core, scoops }: ScoopContext,
  { tools, mcp = [] }: Wishes,
  role: Role | undefined,
  creator: AgentRow,
): string[] | undefined {
  const above = scoops.get(creator.id)?.brief;
  const asScoop = { ...creator, cone: coneOf(creator) };
  const known = () => toolsOf(core, asScoop).flatMap(({ name }) => (CONES_ONLY.test(name) || isMcp(name) ? [] : name));
  const mayPassOn = (name: string) => !above || offersTool(above, name);

  /** A server's tools are unknown until it has run, so only the server is checked. */
  function checked(written: string): string {
    if (known().includes(written)) return written;
    const { name } = readEntry(written);
    const groups = groupsOf(core, creator).filter(({ name, owns }) => owns(prefixOf(name)));
    if (isMcp(name) && mayPassOn(name) && groups.some(({ owns }) => name === "mcp__*" || owns(name))) return name;
    const all = [...known(), ...groups.map((group) => `mcp:${group.name}`)];
    throw new ParlorError("invalid", `There is no tool "${written}" to give. The tools are: ${all.join(", ")}.`);
  }

  function usual(): string[] | undefined {
    const wanted = { tools: tools === "full" ? undefined : role?.tools };
    if (!above) return wanted.tools;
    const own = above.tools
      ? known().filter((name) => offersTool(wanted, name))
      : wanted.tools?.filter((name) => !isMcp(name));
    return own && [...own, ...(wanted.tools ?? []).filter((name) => isMcp(name) && mayPassOn(name))];
  }

  const listed = Array.isArray(tools) ? tools.map(checked) : usual();
  const named = mcp.map((name) => checked(/^mcp(:|__)/.test(name) ? name : `mcp:${name}`));
  return named.length > 0 ? [...(listed ?? ["*"]), ...named] : listed;
}
