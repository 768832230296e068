import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Home } from "../home.ts";
import { licksSkill } from "../licks/skill.ts";
import { DELEGATING_SKILL } from "../scoops/skill.ts";
import { sprinklesSkill } from "../sprinkles/skill.ts";

/** They are text in the program, so every build has them, and files in the home, so a sandbox can read them. */
export async function installBuiltInSkills(home: Home): Promise<void> {
  const skills = Object.entries({
    delegating: DELEGATING_SKILL,
    licks: licksSkill(home),
    sprinkles: sprinklesSkill(home),
  });
  await Promise.all(
    skills.map(async ([name, text]) => {
      const folder = join(home.builtInSkills, name);
      const path = join(folder, "SKILL.md");
      if ((await readFile(path, "utf8").catch(() => "")) === text) return;
      await mkdir(folder, { recursive: true });
      await writeFile(path, text);
    }),
  );
}
