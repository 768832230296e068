import type { Delivery } from "../contract/agents.ts";
import type { RunResult } from "../contract/calls.ts";
import type { InputBody } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import { isOpen } from "../store/runs.ts";
import { getAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { type Submission, submit, withdraw } from "./inbox.ts";
import { outcomeOf } from "./outcomes.ts";
import { beginStopping } from "./runs.ts";

/** What a handle is bound to: a tool call, an agent's command, or one of the user's connections. */
export interface Invocation extends Pick<Submission, "cause" | "chain"> {
  /** The agent whose call it is; null for the user. */
  agent: string | null;
  /** Names it on what it sends. */
  sender: string;
  /** Aborted when it ends, however it ends. */
  ended: AbortSignal;
}

export class InvocationEnded extends ParlorError {
  constructor() {
    super("refused", "The call that this belongs to has ended.");
  }
}

export class ConversationBusy extends ParlorError {
  constructor(name: string) {
    super("refused", `${name} is busy.`);
  }
}

/** Call it inside the transaction that does the work, so that a stopped call cannot land any late. */
export function admit(core: Core, { agent, cause, ended }: Invocation): void {
  const isStopping = agent !== null && core.runs.latest(agent)?.state === "stopping";
  if (ended.aborted || (isStopping && core.calls.isOpen(agent, cause))) throw new InvocationEnded();
}

export function hasBackground(core: Core, agent: string): boolean {
  return core.features.all("background").some((work) => work.isRunning(agent));
}

/** Lasting scoops and background commands are left out, unless `background` is set. */
interface Depth {
  background?: boolean;
}

/** Drives another agent's conversation for as long as the invocation lasts. What it committed stays. */
export function openHandle(core: Core, invocation: Invocation, agent: string) {
  const { sender, cause, chain, ended } = invocation;

  function admitted<Result>(change: () => Result): Result {
    return core.store.transaction(() => {
      admit(core, invocation);
      return change();
    });
  }

  function until<Found>(find: () => Found | undefined): Promise<Found> {
    return core.until(agent, find, ended).catch((error) => {
      throw ended.aborted ? new InvocationEnded() : error;
    });
  }

  function submission(input: number) {
    function status() {
      const { state, run } = core.inputs.get(input) ?? { state: "withdrawn", run: null };
      return state === "placed" && !isOpen(core.runs.get(run)) ? "settled" : state;
    }
    return {
      input,
      status: () => admitted(status),
      wait: (): Promise<RunResult> => until(() => outcomeOf(core, input)),
      abort: () =>
        admitted(() => {
          if (status() !== "queued") return status() === "placed" ? "already_placed" : "settled";
          withdraw(core, input);
          return "aborted";
        }),
    };
  }

  const isBusyBehind = ({ background }: Depth) => background && hasBackground(core, agent);

  return {
    submission,

    submit(body: InputBody, how: { delivery?: Delivery; requestId?: string; ifBusy?: "queue" | "fail" } = {}) {
      const { delivery = "follow-up", requestId, ifBusy } = how;
      return admitted(() => {
        const { name, run } = getAgent(core, agent);
        const joins = requestId !== undefined && core.inputs.withRequestId(requestId);
        if (ifBusy === "fail" && !joins && isOpen(core.runs.get(run))) throw new ConversationBusy(name);
        // Whoever gives an agent work stands in for its user, whose next message ends a hold.
        core.agents.update(agent, { held: 0 });
        return submission(submit(core, agent, { body, delivery, requestId, sender, cause, chain }).id);
      });
    },

    /** Withdraws queued inputs, and returns when the agent is quiet. */
    async abort({ background }: Depth = {}): Promise<void> {
      const run = admitted(() => {
        if (background) for (const work of core.features.all("background")) work.stop(agent);
        beginStopping(core, agent);
        return getAgent(core, agent).run;
      });
      await until(() => (core.runs.get(run)?.state !== "stopping" && !isBusyBehind({ background })) || undefined);
    },

    async waitForIdle({ background }: Depth = {}): Promise<void> {
      await until(() => (!isOpen(core.runs.latest(agent)) && !isBusyBehind({ background })) || undefined);
    },
  };
}
