import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Command, Option } from "commander";
import { installFromGit } from "../packaging/installed.ts";
import { cutEveryCommit, survivesKills } from "./crashes.ts";
import { endure } from "./endurance.ts";
import { flood } from "./flood.ts";
import { SABOTAGES } from "./sabotage.ts";

const PARTS: Record<string, () => Promise<string>> = {
  commits: async () => `Survived a power cut just before and just after each of ${await cutEveryCommit()} commits.`,

  async kills() {
    let [kills, runs] = [0, 0];
    while (kills < options.kills) kills += await survivesKills(options.seed + runs++);
    return `Survived ${kills} kills in ${runs} runs.`;
  },

  async sabotage() {
    const noticed: string[] = [];
    for (const name of Object.keys(SABOTAGES)) {
      const { stdout } = await promisify(execFile)(process.execPath, [join(import.meta.dirname, "sabotage.ts"), name]);
      noticed.push(`\n  ${name}: ${stdout.trim()}`);
    }
    return `Each was noticed.${noticed.join("")}`;
  },

  install: async () => `Installed from a git URL on Node ${await installFromGit()}, and chatted with parlor and agent.`,

  flood,

  endurance: () => endure(options.minutes),
};

const options = new Command("npm run soak --")
  .addOption(new Option("--only <parts...>", "which parts").choices(Object.keys(PARTS)))
  .option("--kills <count>", "how often to kill -9", Number, 200)
  .option("--seed <number>", "decides when", Number, 1)
  .option("--minutes <count>", "how long the host must endure", Number, 30)
  .parse()
  .opts<{ only?: string[]; kills: number; seed: number; minutes: number }>();

for (const [name, part] of Object.entries(PARTS)) {
  if (!options.only || options.only.includes(name)) console.log(`${name}: ${await part()}`);
}
