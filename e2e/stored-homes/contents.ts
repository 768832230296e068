import type { Client } from "../../app/contract/client.ts";
import { exportParts } from "../../app/contract/export.ts";

/** What a user would miss, as the API tells it. Later versions may add to any of it. */
export async function contentsOf(call: Client["call"]) {
  const { agents, pending } = await call("host.open", {});
  const conversationOf = async (to: string): Promise<unknown> =>
    JSON.parse((await Array.fromAsync(exportParts(call, to, "json"))).join("")).entries;
  const { cron, watches, webhooks } = await call("licks.list", {});
  return {
    agents: await Promise.all(agents.map(async ({ id, name }) => ({ id, name, entries: await conversationOf(id) }))),
    pending,
    licks: [...cron, ...watches, ...webhooks].map(({ name, message, paused }) => ({ name, message, paused })),
    memories: await call("memories.list", {}),
    instructions: await call("instructions.read", {}),
    cost: await call("usage.cost", { all: true }),
  };
}
