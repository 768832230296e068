import { basename, extname } from "node:path";
import { roleFields, roleName } from "./fields.ts";
import { keysBySpelling, readFrontmatter } from "./frontmatter.ts";
import type { Definition } from "./role.ts";

const fileSchema = roleFields.extend({ name: roleName });

/** The rest are ignored. */
const KEYS = keysBySpelling([...Object.keys(fileSchema.shape), "permissionMode"], {
  allowedtools: "tools",
  excludetools: "disallowedTools",
  effort: "thinking",
  alias: "aliases",
});

export const nameOfFile = (path: string) => basename(path, extname(path));

/** Throws the line and the cause. */
export async function parseRoleFile(path: string, text: string): Promise<Definition> {
  const { values, body, check } = await readFrontmatter(text, "role", KEYS);
  const { permissionMode, ...ours } = values;
  if (permissionMode === "plan") ours.writes = "nothing";
  return { ...check(fileSchema, { name: nameOfFile(path), systemPrompt: body, ...ours }), source: path };
}
