import type { Action, Approval, Scope } from "../contract/pending.ts";
import type { Home } from "../home.ts";
import type { Sandbox } from "../shell/sandbox.ts";
import type { Confinement } from "../shell/shell.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Authorities } from "./authorities.ts";
import { type CommandAction, decideCommand, decideFile } from "./decide.ts";
import { accessAt, type Fence, fenceBuilder, type Surroundings } from "./fence.ts";
import { type Sight, sightOf } from "./sight.ts";
import type { Surveys } from "./surveys.ts";

export type Purpose = "read" | "change";

/** One attempt at a call. Where an action needs a yes, it ends the attempt, and the next begins with the answer. */
export interface Pass extends Sight {
  requireFile(action: Omit<Extract<Action, { type: "file" }>, "type">): void;
  /** Throws if no yes would let this file be changed, which saves working out the change. */
  refuseIfHopeless(path: string): void;
  /** The pass for a command that is to change one more folder. */
  requireWritable(action: Omit<CommandAction, "type"> & { writable: string }): Promise<Pass>;
  /** Returns how the command must be confined, if at all. */
  requireCommand(action: Omit<CommandAction, "type" | "writable">): Confinement | undefined;
  /** Does what was allowed, and then tells the user of anything new that would run later. */
  watching<Result>(change: () => Promise<Result>, onUndone?: (sentence: string) => void): Promise<Result>;
}

class NeedsApproval extends Error {
  readonly approval: Approval;

  constructor(approval: Approval) {
    super(approval.summary);
    this.approval = approval;
  }
}

interface PassOptions {
  home: Home;
  around: Surroundings;
  authorities: Authorities;
  sandbox: Sandbox;
  surveys: Surveys;
}

export type Passes = ReturnType<typeof openPasses>;

/** Lays authorities over the disk, for one call at a time. */
export function openPasses({ home, around, authorities, sandbox, surveys }: PassOptions) {
  const fenceOf = fenceBuilder(around);
  const mounts = () => sandbox.state().works && process.platform === "linux";

  async function passFor(
    agent: AgentRow,
    purpose: Purpose,
    approved = new Set<string>(),
    once: Scope[] = [],
  ): Promise<Pass> {
    const { works, problem } = agent.mode === "full" ? { works: false, problem: undefined } : await sandbox.probe();
    const own = agent.mode === "full" ? undefined : authorities.of(agent, once);
    const surveyed = own && purpose === "change" ? own.surveyed.map(surveys.of) : [];
    const guarded = (await Promise.all(surveyed.map((survey) => survey.guarded()))).flat();
    const fence = own && fenceOf(own, guarded, mounts());
    const require = (approval: Approval | undefined) => {
      if (approval && !approved.has(JSON.stringify(approval))) throw new NeedsApproval(approval);
    };
    const pass: Pass = {
      ...sightOf(fence, works ? sandbox : undefined),
      requireFile: (action) => require(fence && decideFile(fence, { type: "file", ...action }, home)),
      refuseIfHopeless: (path) => void (fence && decideFile(fence, { type: "file", access: "write", path }, home)),
      async requireWritable(action) {
        const { writable: path, unfenced } = action;
        if (!fence || !works || unfenced || accessAt(fence.rules, path) === "write") return pass;
        require(decideCommand(fence, { type: "command", ...action }, home));
        return passFor(agent, purpose, approved, [{ type: "folder", path, access: "write" }]);
      },
      requireCommand({ command, folder, ...asked }) {
        if (!fence) return undefined;
        const unfenced = asked.unfenced || !works;
        const network = asked.network || unfenced || fence.authority.network;
        require(decideCommand(fence, { type: "command", command, folder, network, unfenced }, home, problem));
        sandbox.prepare(fence.authority);
        if (unfenced) return undefined;
        const inside = { ...fence, authority: { ...fence.authority, network } };
        return { fence: inside, agent: agent.id, enclose: () => sandbox.enclose(inside) };
      },
      async watching(change, onUndone) {
        const leave = surveyed.map((survey) => survey.visit(agent.id));
        try {
          return await change();
        } finally {
          for (const sentence of (await Promise.all(leave.map((end) => end()))).flat()) onUndone?.(sentence);
        }
      },
    };
    return pass;
  }

  return {
    passFor,

    /** Without what only a look through its folders would find to guard. Undefined in `full` mode. */
    fenceAtOnce: (agent: AgentRow): Fence | undefined =>
      agent.mode === "full" ? undefined : fenceOf(authorities.of(agent), [], mounts()),

    /**
     * After each wait for a yes, `attempt` starts again from the mode and the disk as they then are, and gets through
     * only if it still comes to exactly what was approved.
     */
    async untilApproved<Result>(
      call: { agent: AgentRow },
      purpose: Purpose,
      attempt: (pass: Pass) => Promise<Result>,
      approve: (approval: Approval) => Promise<void>,
    ): Promise<Result> {
      const approved = new Set<string>();
      for (;;) {
        try {
          return await attempt(await passFor(call.agent, purpose, approved));
        } catch (error) {
          if (!(error instanceof NeedsApproval)) throw error;
          await approve(error.approval);
          approved.add(JSON.stringify(error.approval));
        }
      }
    },
  };
}
