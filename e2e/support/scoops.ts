import type { Responder, Step } from "../scripted-model/index.ts";
import { type RigOptions, startRig } from "./in-process.ts";
import { scoopOf } from "./scoop-of.ts";

type Script = (Step | Responder)[];

export { scoopOf };

export const calling = (name: string, input: object = {}) => ({ name, input });

/**
 * Each agent follows a script of its own, whatever order they ask in. The cone's is `cone`, and
 * a scoop's its handle. Past the end of its script, a scoop answers with its handle and the cone with "Noted.".
 */
export function following(scripts: Record<string, Script>): Responder {
  return (request) => {
    const handle = scoopOf(request);
    const step = scripts[handle ?? "cone"]?.[request.messages.filter(({ role }) => role === "assistant").length];
    return typeof step === "function" ? step(request) : (step ?? { text: handle ? `Answer of ${handle}.` : "Noted." });
  };
}

export async function startScoopRig(scripts: Record<string, Script>, options: RigOptions = {}) {
  const rig = await startRig({
    ...options,
    respond: following(scripts),
  });

  const agents = async () => (await rig.call("host.open", {})).agents;

  async function until(isSo: () => Promise<unknown>): Promise<void> {
    for (rig.events.length = 0; !(await isSo()); ) await rig.event(() => true);
  }

  return {
    ...rig,
    agents,
    until,
    /** Resolves when these agents, or all, are at rest. */
    rest: (...ids: string[]) =>
      until(async () =>
        (await agents()).every(({ id, status }) => status !== "working" || (ids.length > 0 && !ids.includes(id))),
      ),
    licks: async (channel: string, to?: string) =>
      (await rig.entries(to)).flatMap((entry) =>
        entry.kind === "lick" && entry.lick.channel === channel ? entry.lick : [],
      ),
    results: async (to?: string) => (await rig.entries(to)).filter((entry) => entry.kind === "result"),
  };
}
