import { realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Skill, SkillList } from "../contract/skills.ts";
import { type Core, omittedFor, toolNamed } from "../engine/core.ts";
import type { Home } from "../home.ts";
import { forThisTurn } from "../policy/path-shortcuts.ts";
import { isInside, realOrSame } from "../policy/paths.ts";
import type { Policy } from "../policy/policy.ts";
import { AGENT_FOLDERS } from "../policy/runs-later.ts";
import { type Look, whileUnchanged } from "../policy/while-unchanged.ts";
import { describeBroken } from "../roles/remembering-reader.ts";
import type { AgentRow } from "../store/agents.ts";
import { installBuiltInSkills } from "./built-in.ts";
import { createSkillFinder } from "./discover.ts";
import { asMessage, describeSkills } from "./prompt.ts";
import type { SkillFile } from "./skill-file.ts";

interface SkillsOptions {
  home: Home;
  policy: Pick<Policy, "lendInstructions">;
  isTrusted(folder: string): boolean;
}

export type Skills = Awaited<ReturnType<typeof openSkills>>;

/** The skills of each agent, always as the files are now. */
export async function openSkills(core: Core, { home, policy, isTrusted }: SkillsOptions) {
  await installBuiltInSkills(home).catch((error) => core.log("The built-in skills could not be written.", error));
  const findIn = createSkillFinder();
  const ofUser = [home.root, join(home.user, ".agents"), join(home.user, ".claude")].map((dir) => join(dir, "skills"));
  /** By skills folder: what its links led to when it was last read. */
  const linked = new Map<string, string[]>();

  /** The first to claim a name keeps it. */
  function placesOf({ folder, cone }: AgentRow): { root: string; source: Skill["source"] }[] {
    // Only folders that the fence guards, or an agent could write its own instructions.
    const ofProject = isTrusted(folder) ? AGENT_FOLDERS.map((name) => join(folder, name, "skills")) : [];
    return [
      ...ofProject.filter((root) => !ofUser.includes(root)).map((root) => ({ root, source: "project" as const })),
      ...ofUser.map((root) => ({ root, source: "user" as const })),
      // They tell of what only cones can do.
      ...(cone === null ? [{ root: home.builtInSkills, source: "built-in" as const }] : []),
    ];
  }

  async function readPlace(root: string) {
    const found = await findIn(root);
    const files = found.flatMap((one) => ("cause" in one ? [] : one.path));
    const realRoot = realOrSame(root);
    const targets = await Promise.all(files.map((path) => realpath(path).catch(() => path)));
    linked.set(root, [
      ...files.map(dirname).filter((folder) => !isInside(realRoot, folder)),
      ...targets.filter((target, index) => target !== files[index]),
    ]);
    return found;
  }

  async function load(agent: AgentRow) {
    const places = placesOf(agent);
    const layers = await Promise.all(places.map(async (place) => ({ ...place, found: await readPlace(place.root) })));
    const skills = new Map<string, SkillFile & Pick<Skill, "source">>();
    const problems = new Set<string>();
    for (const { source, found } of layers) {
      const claimedAbove = new Set(skills.keys());
      for (const one of found) {
        if ("cause" in one) problems.add(describeBroken(one));
        else if (!skills.has(one.name)) skills.set(one.name, { ...one, source });
        else if (!claimedAbove.has(one.name))
          problems.add(`${one.path}: the name ${one.name} is already taken by ${skills.get(one.name)?.path}.`);
      }
    }
    const folders = places.flatMap(({ root, source }) => (source === "built-in" ? [] : root));
    return { skills: [...skills.values()], problems: [...problems], folders };
  }

  const goesWithout = (agent: AgentRow) => omittedFor(core, agent).includes("skills");

  const keep = whileUnchanged<Map<string, string>>();
  const recall = forThisTurn<Map<string, string>>();
  const resolveRoots = ({ real }: Look) => new Map([...ofUser, home.builtInSkills].map((root) => [root, real(root)]));

  policy.lendInstructions((agent) => {
    if (goesWithout(agent)) return [];
    const reals = recall("", (key) => keep(key, resolveRoots));
    // A scoop is not told of the built-in ones, but its cone may send it to one.
    const unlisted = agent.cone === null ? [] : [{ root: home.builtInSkills, source: "built-in" }];
    return [...placesOf(agent), ...unlisted].flatMap(({ root, source }) => {
      const paths = [reals.get(root) ?? realOrSame(root), ...(linked.get(root) ?? [])];
      // A command can make a project's skills folder, as a link to whatever it would like to see.
      return source === "project" ? paths.filter((path) => isInside(realOrSame(agent.folder), path)) : paths;
    });
  });

  core.features.add({
    async sections(agent) {
      if (goesWithout(agent) || !["read", "bash"].some((tool) => toolNamed(core, agent, tool))) return {};
      const { skills, folders } = await load(agent);
      const offered = skills.filter(({ manual }) => !manual);
      const builtInFirst = offered.sort((a, b) => Number(b.source === "built-in") - Number(a.source === "built-in"));
      return { skills: describeSkills(builtInFirst, folders) };
    },
  });

  return {
    async list(agent: AgentRow): Promise<SkillList> {
      const { skills, ...rest } = await load(agent);
      return {
        ...rest,
        skills: skills.map(({ body, ...skill }) => skill).sort((a, b) => a.name.localeCompare(b.name)),
      };
    },

    /** Nothing, if it has no such skill. */
    async expand(agent: AgentRow, name: string, args: string): Promise<string | undefined> {
      const skill = (await load(agent)).skills.find((one) => one.name === name);
      return skill && core.secrets.mask(asMessage(skill, args));
    },
  };
}
