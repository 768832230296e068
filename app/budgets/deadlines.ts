import type { Core } from "../engine/core.ts";
import type { Accounts } from "./accounts.ts";
import { isTimed, scopesOf } from "./scopes.ts";

/** Cuts short the request or command that is running when a budget of time runs out. Its next request is refused. */
export function createDeadlines(core: Core, accounts: Accounts) {
  const timers = new Map<string, () => void>();
  let closed = false;

  function leftMs(agent: string): number {
    const run = core.runs.latest(agent);
    const timed = run ? scopesOf(core, run).filter(isTimed) : [];
    return Math.min(...timed.map(accounts.standing).map(({ limits, spent }) => (limits.ms ?? Infinity) - spent.ms));
  }

  function clear(agent: string) {
    timers.get(agent)?.();
    timers.delete(agent);
  }

  function watch(agent: string) {
    clear(agent);
    const ms = closed ? Infinity : leftMs(agent);
    const due = () => (leftMs(agent) > 0 ? watch(agent) : core.interrupt(agent));
    if (Number.isFinite(ms)) timers.set(agent, core.clock.after(ms, due));
  }

  return {
    watch,
    clear,
    hasPassed: (agent: string) => timers.has(agent) && leftMs(agent) <= 0,
    close() {
      closed = true;
      for (const agent of timers.keys()) clear(agent);
    },
  };
}
