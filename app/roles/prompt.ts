import { abridged } from "../contract/wording.ts";
import type { Role } from "./role.ts";

/** Every request pays for this list, so a large collection is left to `agent list --agents`. */
const MAX_SHOWN = 16;
const MAX_DESCRIPTION_CHARS = 240;

const WRITES: Record<Role["writes"], string> = {
  nothing: "writes nothing",
  "own-folder": "writes its own folder",
  "cone-folder": "writes your folder",
};

/** The roles, for a cone's system prompt. */
export function describeRoles(roles: Role[]): string | undefined {
  if (roles.length === 0) return undefined;
  const lines = roles.slice(0, MAX_SHOWN).map(({ name, writes, description }) => {
    const short = abridged(description.replace(/(\s|\\n)+/g, " "), MAX_DESCRIPTION_CHARS);
    return `- ${name} (${WRITES[writes]})${short && `: ${short}`}`;
  });
  if (roles.length > MAX_SHOWN) lines.push(`\`agent list --agents\` shows ${roles.length - MAX_SHOWN} more.`);
  return ["Roles that you can give a scoop:", ...lines].join("\n");
}
