import { setTimeout as pause } from "node:timers/promises";
import { connectToHost } from "../app/cli/connect.ts";
import type { WireApi } from "../app/contract/choices.ts";
import type { ReplyStep } from "../e2e/scripted-model/index.ts";
import { serveParlor } from "./contenders.ts";
import { startTimedModel } from "./timed-model.ts";
import type { Workspace } from "./workspace.ts";

export const calling = (name: string, input: object): ReplyStep => ({ calls: [{ name, input }] });
export const bash = (command: string) => calling("bash", { command });

/** A host whose model gives the replies in `script`, and after those a final answer. */
export async function openScriptedHost(api: WireApi, workspace: Workspace) {
  const script = { replies: [] as ReplyStep[], thinkingMs: 0 };
  const model = await startTimedModel(api, async () => {
    if (script.thinkingMs > 0) await pause(script.thinkingMs);
    return script.replies.shift() ?? { text: "Done." };
  });
  const settings = { mode: "full", compact: { at: 0 }, webhookPort: 0 };
  const served = await serveParlor({ workspace, model, settings });
  const { call, close } = await connectToHost(workspace.env);
  return {
    ...served,
    call,
    model,
    script,
    /** Resolves with the host's share of each round. */
    async turn(replies: ReplyStep[], thinkingMs = 0): Promise<number[]> {
      const first = model.arrivals.length;
      Object.assign(script, { replies, thinkingMs });
      await call("input.wait", { input: (await call("agent.send", { text: "Go" })).input });
      return model.arrivals.slice(first + 1).map(({ gapMs }) => gapMs);
    },
    [Symbol.dispose]() {
      close();
      model[Symbol.dispose]();
    },
  };
}
