import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ExportCursor } from "../contract/export.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { exportPart } from "../export/export.ts";
import { handleOf } from "../scoops/scoop-rows.ts";
import type { Desk } from "./desk.ts";
import type { OneShotRow } from "./one-shot-rows.ts";

/** Returns where it is. A disk that fails loses only this copy, never the answer. */
export async function leaveTranscript(desk: Desk, row: OneShotRow): Promise<string | undefined> {
  if (row.transcript === "nowhere") return undefined;
  const { core } = desk;
  try {
    const path = pathOf(desk, row);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    // Others can write in a temporary folder, so nothing that is already there is followed.
    await writeFile(path, markdownOf(core, row.id), { mode: 0o600, flag: row.transcript === "temp" ? "wx" : "w" });
    return path;
  } catch (error) {
    core.log(`${row.id}: its transcript could not be written.`, error);
    return undefined;
  }
}

function* markdownOf(core: Core, id: string): Generator<string> {
  const agent = getAgent(core, id);
  for (let cursor: ExportCursor | null | undefined; cursor !== null; ) {
    const part = exportPart(core, agent, "markdown", cursor);
    yield part.text;
    cursor = part.next;
  }
}

function pathOf({ core, home, policy, userTemp }: Desk, { id, caller, transcript }: OneShotRow): string {
  if (transcript === "sessions") return join(home.root, "sessions", `${handleOf(id)}.md`);
  const temp = caller === null ? userTemp : policy.authority(getAgent(core, caller)).temp;
  return join(temp, `agent-${handleOf(id)}-${randomUUID().slice(0, 8)}.md`);
}
