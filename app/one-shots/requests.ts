import { resolve } from "node:path";
import { takeIn } from "../attachments/intake.ts";
import type { CheckedInput } from "../contract/calls.ts";
import { distinct, type Sealed } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import { getAgent } from "../engine/agents.ts";
import type { Invocation } from "../engine/handles.ts";
import type { Call } from "../engine/tool.ts";
import { askForCall } from "../engine/waits.ts";
import { resolveIn } from "../policy/fence.ts";
import type { Asker } from "../scoops/authority.ts";
import { request } from "../scoops/life.ts";
import type { Wishes } from "../scoops/orders.ts";
import type { ScoopRow } from "../scoops/scoop-rows.ts";
import type { Piped } from "../slots/pipes.ts";
import type { AgentRow } from "../store/agents.ts";
import type { RunRow } from "../store/runs.ts";
import { isImage } from "../tools/image.ts";
import type { Desk } from "./desk.ts";

export type Commission = CheckedInput<"delegate.spawn"> & { piped?: Piped };

/** Does all that can wait or fail slowly, and returns the step that starts the scoop on its prompt. */
export async function takeCommission(
  desk: Desk,
  by: Invocation,
  creator: AgentRow,
  { prompt, images: files, piped, ...wishes }: Commission & Partial<Wishes>,
): Promise<() => ScoopRow> {
  if (prompt.trim() === "" && !piped) throw new ParlorError("invalid", "The prompt is empty.");
  const images: Sealed[] = [];
  for (const file of files) images.push(await encloseImage(desk, file));
  const asker = askerOf(desk, by);
  const paths = asker && (await pathsAsSeenBy(desk, asker, wishes));
  const start = await desk.orders.take(creator, { ...wishes, ...paths, name: wishes.name ?? "" }, asker);
  return () => {
    const scoop = start(by);
    const { text = prompt, enclosed = [] } = piped?.(getAgent(desk.core, scoop.id), prompt) ?? {};
    request(desk, by, scoop, text, { waits: wishes.oneShot, enclosures: [...distinct(images), ...enclosed] });
    return scoop;
  };
}

/** The scoop is only shown it: its caller chose what files it may read. */
async function encloseImage({ core, closing }: Desk, { name, base64 }: Commission["images"][number]): Promise<Sealed> {
  const original = Buffer.from(base64, "base64");
  if (!isImage(original)) throw new ParlorError("invalid", `${name} is not a PNG, JPEG, GIF or WebP image.`);
  const file = { name, blob: await core.blobs.put(original), bytes: original.length };
  return { ...(await takeIn(core.blobs, file, closing)), reading: "" };
}

/** Inside a sandbox, /tmp is another folder than the host's. */
async function pathsAsSeenBy({ policy }: Desk, asker: Asker, typed: Omit<Commission, "prompt" | "images">) {
  const fence = await policy.within(asker, "read", async (pass) => pass.fence);
  if (!fence) return undefined;
  const real = (path: string) => resolveIn(fence, resolve(typed.folder, path));
  return {
    folder: real(typed.folder),
    visiblePaths: typed.visiblePaths?.map(real),
    alsoVisible: typed.alsoVisible?.map(real),
    alsoWritable: typed.alsoWritable?.map(real),
  };
}

/** A question that an agent's command raises parks the call that runs it. */
export function askerOf({ core, save }: Desk, { agent, cause: id, ended: signal }: Invocation): Asker | undefined {
  if (agent === null || id === undefined) return undefined;
  const run = core.runs.latest(agent) as RunRow;
  const ask: Call["ask"] = async (question) => {
    if (core.calls.isOpen(agent, id)) return askForCall({ core, run, signal, save }, id, question);
    throw new ParlorError("refused", "This needs the user's yes, which a command in the background cannot ask for.");
  };
  return { id, agent: getAgent(core, agent), run, signal, ask };
}
