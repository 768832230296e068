import type { Responder } from "../scripted-model/index.ts";
import { scoopOf } from "../support/scoop-of.ts";

const UNLIMITED = { usd: null, turns: null };
export const BUSY_SETTINGS = { compact: { at: 30_000 }, budgets: { day: UNLIMITED, licksPerDay: UNLIMITED } };

/** Each webhook gets a scoop, which runs a command and writes a file, and is dropped when it has reported. */
export function busyScript(counts: { requests: number; scoops: number }): Responder {
  return (request) => {
    counts.requests++;
    const { messages, tools } = request;
    if (tools.length === 0) return { text: "Events came, and scoops dealt with them." };
    const news = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const text = news.flatMap(({ role, text }) => (role === "user" ? text : [])).join("\n");
    const work = [
      { name: "bash", input: { command: "ls | wc -l" } },
      { name: "write", input: { path: `out-${counts.scoops % 10}.txt`, content: String(counts.requests) } },
    ];
    if (scoopOf(request)) return text ? { calls: work } : { text: "Dealt with." };
    const fresh = messages.length > 1 ? text : "";
    const starts = Array.from(fresh.matchAll(/channel="webhook"/g), () => ({
      name: "scoop_scoop",
      input: { name: `job-${++counts.scoops}`, prompt: "Deal with it.", writablePaths: ["."] },
    }));
    const drops = Array.from(fresh.matchAll(/source="scoop:([\w-]+)"/g), ([, scoop_name]) => ({
      name: "drop_scoop",
      input: { scoop_name },
    }));
    const calls = [...drops, ...starts];
    return calls.length > 0 ? { calls } : { text: "Noted." };
  };
}
