import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { WireApi } from "../../app/contract/choices.ts";
import { median, type Sample } from "../benchmark.ts";
import { parlor } from "../contenders.ts";
import { contentOf, makeTree } from "../content.ts";
import { bash, openScriptedHost } from "../scripted-host.ts";
import { createWorkspace, SAMPLE } from "../workspace.ts";

const SIZES = [1000, 50_000];
const THINKING_MS = 1000;
const ROUNDS = 7;
const CHANGE_ONE = "echo more >> 0/0.txt";
const CHANGE_1000 = "for f in [0-9]/*.txt; do echo more >> $f; done";

function demandRestored(folder: string): void {
  if (readFileSync(join(folder, "9/999.txt"), "utf8") !== contentOf(999)) throw new Error("Nothing was restored.");
}

async function timed(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function withParlor(api: WireApi, files: number) {
  await using workspace = createWorkspace();
  const folder = makeTree(workspace, files);
  using host = await openScriptedHost(api, workspace);
  const rounds = (command: string) => Array.from({ length: ROUNDS }, () => bash(command));
  // The home folder is not tracked, so this is the same round without the journal.
  await host.call("agent.configure", { folder: workspace.user });
  const bare = median(await host.turn(rounds(`cd tree; ${CHANGE_ONE}`), THINKING_MS));
  const bareTurn = await timed(() => host.turn([bash("true")]));

  await host.call("agent.configure", { folder });
  const index = (await timed(() => host.turn([bash("true")]))) - bareTurn;
  const delay = Math.max(0, median(await host.turn(rounds(CHANGE_ONE), THINKING_MS)) - bare);
  await host.turn([bash(CHANGE_1000)]);
  const restore = await timed(() => host.call("rewind.apply", {}));
  demandRestored(folder);
  return { index, delay, restore };
}

async function withShadowGit(files: number) {
  await using workspace = createWorkspace();
  const folder = makeTree(workspace, files);
  const env = { ...workspace.env, GIT_DIR: join(workspace.user, "shadow"), GIT_WORK_TREE: folder };
  const run = (program: string, ...args: string[]) => String(execFileSync(program, args, { cwd: folder, env })).trim();
  const snapshot = () => run("git", "add", "-A") + run("git", "write-tree");
  run("git", "init", "-q");

  const index = await timed(snapshot);
  const delays: number[] = [];
  while (delays.length < ROUNDS) {
    await new Promise((resolve) => setTimeout(resolve, THINKING_MS));
    const before = await timed(snapshot);
    run("bash", "-c", CHANGE_ONE);
    delays.push(before + (await timed(snapshot)));
  }
  const tree = snapshot();
  run("bash", "-c", CHANGE_1000);
  snapshot();
  // The first snapshot is what an undo would go back to.
  const restore = await timed(() => snapshot() && run("git", "read-tree", "-u", "--reset", tree));
  demandRestored(folder);
  return { index, delay: median(delays), restore };
}

export async function* rewind(api: WireApi): AsyncIterable<Sample> {
  for (const files of SIZES) {
    const figures = { [parlor.name]: await withParlor(api, files), "Shadow Git": await withShadowGit(files) };
    const among = `${files.toLocaleString("en")} files`;
    for (const [contender, { index, delay, restore }] of Object.entries(figures)) {
      yield { contender, work: `First index of ${among}`, unit: "ms", value: index };
      yield { contender, work: `Added to a \`bash\` round after 1 s of thinking, ${among}`, unit: "ms", value: delay };
      yield { contender, work: `Restoring 1,000 of ${among}`, unit: "ms", value: restore };
    }
  }

  await using workspace = createWorkspace();
  using host = await openScriptedHost(api, workspace);
  const reads = { calls: Array.from({ length: 99 }, () => ({ name: "read", input: { path: SAMPLE.path, limit: 1 } })) };
  for (const [entries, moreRounds] of Object.entries({ "100": 1, "10,000": 99 })) {
    await host.turn(Array.from({ length: moreRounds }, () => reads));
    const times: number[] = [];
    while (times.length < 3 * ROUNDS) {
      await host.turn([]);
      times.push(await timed(() => host.call("rewind.apply", {})));
    }
    yield { contender: parlor.name, work: `Rewinding a turn at ${entries} entries`, unit: "ms", value: median(times) };
  }
}
