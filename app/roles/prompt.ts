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
    const text = description.replace(/(\s|\\n)+/g, " ");
    const short =
      text.length > MAX_DESCRIPTION_CHARS ? `${text.slice(0, MAX_DESCRIPTION_CHARS).toWellFormed()}…` : text;
    return `- ${name} (${WRITES[writes]})${short && `: ${short}`}`;
  });
  if (roles.length > MAX_SHOWN) lines.push(`\`agent list --agents\` shows ${roles.length - MAX_SHOWN} more.`);
  return ["Roles that you can give a scoop:", ...lines].join("\n");
}
