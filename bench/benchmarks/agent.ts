import { spawn } from "node:child_process";
import type { WireApi } from "../../app/contract/choices.ts";
import { AGENT_BIN } from "../../e2e/support/agent-command.ts";
import { watch } from "../../e2e/support/command.ts";
import { median, type Sample } from "../benchmark.ts";
import { CONTENDERS, parlor, serveParlor } from "../contenders.ts";
import { startTimedModel } from "../timed-model.ts";
import { createWorkspace } from "../workspace.ts";

const REPEATS = 5;
const LIST = "`agent list`, beside `node -e 0`";
const FIRST_REQUEST = "A one-shot from a shell, to its first request";

/** What a script pays for each `agent`. Parlor's host is already running; the peers have none, and start cold. */
export async function* agent(api: WireApi): AsyncIterable<Sample> {
  yield* withRunningHost(api);
  for (const { name: contender, start } of CONTENDERS.filter((other) => other !== parlor)) {
    using model = await startTimedModel(api, () => undefined);
    await using workspace = createWorkspace();
    const startedAt = performance.now();
    await start({ workspace, model });
    yield { contender, work: FIRST_REQUEST, unit: "ms", value: (await model.arrival(0)).at - startedAt };
  }
}

async function* withRunningHost(api: WireApi): AsyncIterable<Sample> {
  using model = await startTimedModel(api, () => ({ text: "Done." }));
  await using workspace = createWorkspace();
  await serveParlor({ workspace, model });

  async function timeNode(expected: string, ...args: string[]) {
    const startedAt = performance.now();
    const child = spawn(process.execPath, args, { cwd: workspace.folder, env: workspace.env });
    const { code, stdout, stderr } = await watch(workspace.own(child)).done;
    if (code !== 0 || !stdout.includes(expected)) throw new Error(`${args.join(" ")} failed: ${stdout}${stderr}`);
    return { startedAt, tookMs: performance.now() - startedAt };
  }

  await timeNode("listed", AGENT_BIN, "--async", "--name", "listed", "--prompt", "Go");
  await timeNode("Done.", AGENT_BIN, "wait", "listed");
  const passes = [];
  for (let pass = 1; pass <= REPEATS; pass++) {
    const bare = await timeNode("", "-e", "0");
    const list = await timeNode("listed", AGENT_BIN, "list");
    const { startedAt } = await timeNode("Done.", AGENT_BIN, "--no-persist-session", "--prompt", "Go");
    passes.push({ bareMs: bare.tookMs, listMs: list.tookMs, requestMs: (await model.arrival(pass)).at - startedAt });
  }
  yield { contender: "Node", work: LIST, unit: "ms", value: median(passes.map(({ bareMs }) => bareMs)) };
  yield { contender: parlor.name, work: LIST, unit: "ms", value: median(passes.map(({ listMs }) => listMs)) };
  yield {
    contender: parlor.name,
    work: FIRST_REQUEST,
    target: 4,
    unit: "ms",
    value: median(passes.map(({ requestMs }) => requestMs)),
  };
}
