import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Lick, LickBody, LickList, LoggedEvent } from "../../app/contract/licks.ts";
import type { SeenRequest } from "../scripted-model/index.ts";
import type { Rig } from "./in-process.ts";

/** The lick tags that a request holds, oldest first. */
export function licksIn(request: SeenRequest | undefined): string[] {
  const said = request?.messages.filter(({ role }) => role === "user") ?? [];
  return said.flatMap(({ text }) => text.match(/<lick [\s\S]*?<\/lick>/g) ?? []);
}

/** Writes a file of licks/ as an editor would, and returns once it is in force. */
export function configure(rig: Rig, file: string, content: string | object): Promise<LickList> {
  writeFileSync(join(rig.home.licks, file), typeof content === "string" ? content : JSON.stringify(content));
  return rig.call("licks.list", {});
}

/** Oldest first. */
export async function loggedEvents(rig: Rig): Promise<LoggedEvent[]> {
  return (await rig.call("licks.log", { limit: 10_000 })).reverse();
}

/** The next lick to reach the first cone's conversation. */
export async function nextLick(rig: Rig): Promise<Lick> {
  const event = await rig.event((event) => event.type === "entry" && event.entry.kind === "lick");
  return (event as { entry: LickBody }).entry.lick;
}

export function runEnds(rig: Rig) {
  return rig.event((event) => event.type === "entry" && event.entry.kind === "end");
}
