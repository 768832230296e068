import type { BigIntStats } from "node:fs";
import { ParlorError } from "../contract/errors.ts";
import type { Action, Approval } from "../contract/pending.ts";
import type { Core, Feature } from "../engine/core.ts";
import type { Environment, Home } from "../home.ts";
import { type Enclosure, openSandbox } from "../shell/sandbox.ts";
import type { Confinement } from "../shell/shell.ts";
import type { AgentRow } from "../store/agents.ts";
import { programFolders } from "../terminals/shims.ts";
import { type Approve, approver, keepGrants } from "./approvals.ts";
import { type Authority, authorityOf } from "./authority.ts";
import { credentialStores, hardLinksTo } from "./credential-stores.ts";
import { type CommandAction, decideCommand, decideFile } from "./decide.ts";
import { accessAt, alsoReading, type Fence, fenceOf, isHidden, storesIn } from "./fence.ts";
import { covers, openGrants } from "./grants.ts";
import { type Narrowing, narrow, type Reach, toolPaths } from "./narrow.ts";
import { isInside, realOrSame } from "./paths.ts";
import { describeFence } from "./prompt.ts";
import { openSurvey, type Survey } from "./survey.ts";

/** Each remembers a folder's tree. One that was dropped is walked anew when it is next needed. */
const MAX_IDLE_SURVEYS = 32;

export interface PolicyOptions extends Pick<Core, "store" | "events" | "clock" | "waits"> {
  home: Home;
  env: Environment;
  agentSocket: string;
  /** Shows a sentence in an agent's chat. It never fails. */
  notify(agent: string, text: string): Promise<void>;
}

/** What an agent can see without asking. */
export interface Sight {
  /** Undefined in `full` mode. */
  fence: Fence | undefined;
  /** Whether it may read the file at this real path. With `stats`, hard links to secrets are known too. */
  mayRead(path: string, stats?: BigIntStats): boolean;
  isSecretsLink(stats: BigIntStats): boolean;
  /** The same with these paths in view, unless they are secret. */
  including(paths: string[]): Sight;
  /** A sandbox that sees just this, if there is one. */
  enclose(): Enclosure | undefined;
}

/** One attempt at a call. Where an action needs a yes, it ends the attempt, and the next begins with the answer. */
export interface Pass extends Sight {
  requireFile(action: Omit<Extract<Action, { type: "file" }>, "type">): void;
  /** Throws if no yes would let this file be changed, which saves working out the change. */
  refuseIfHopeless(path: string): void;
  /** Returns how the command must be confined, if at all. */
  requireCommand(action: Omit<CommandAction, "type">): Confinement | undefined;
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

export type Policy = ReturnType<typeof openPolicy>;

/** Who may read, write and run what. */
export function openPolicy(options: PolicyOptions) {
  const { home, env, events, agentSocket, notify } = options;
  const grants = openGrants(options);
  const askOrFindGrant = approver(options, grants);
  const sandbox = openSandbox(home, env, (state) => events.toHost({ type: "sandbox", sandbox: state }));
  // An AppImage or a checkout may lie below /tmp, which the fence hides.
  const program = programFolders(env).map(realOrSame);
  const around = { home, agentSocket, program, stores: credentialStores(home, env) };
  const surveys = new Map<string, Survey>();
  let narrowingOf = (_: AgentRow): Narrowing | undefined => undefined;
  let tools: string[] | undefined;
  let instructionsOf = (_: AgentRow): string[] => [];

  function authority(agent: AgentRow): Authority {
    const own = ownAuthority(agent);
    const lent = instructionsOf(agent);
    // Whoever chose to work inside one of them means it to be changed.
    const guarded = lent.filter((path) => !isInside(path, own.folder));
    return { ...own, readable: [...own.readable, ...lent], readOnly: [...own.readOnly, ...guarded] };
  }

  function ownAuthority(agent: AgentRow): Authority {
    const granted = grants.scopesOf(agent.id);
    const usual = authorityOf(agent, granted, home);
    const narrowing = narrowingOf(agent);
    if (!narrowing) return usual;
    const { creator } = narrowing;
    tools ??= toolPaths(home, env);
    return narrow(
      usual,
      narrowing,
      creator && creator.mode !== "full" ? authority(creator) : undefined,
      granted,
      tools,
    );
  }

  /** Asks nobody and touches nothing. With `fence`, what is guarded there counts too. */
  function mayItself(agent: AgentRow, approval: Approval, fence?: Fence): boolean {
    const { action } = approval;
    if (agent.mode === "full" || grants.scopesOf(agent.id).some((scope) => covers(scope, approval))) return true;
    const own = fence ?? fenceOf(authority(agent), around, [], process.platform === "linux");
    try {
      if (action.type === "file") return !decideFile(own, action, home);
      return action.type === "command" && !decideCommand(own, action);
    } catch (error) {
      if (error instanceof ParlorError) return false;
      throw error;
    }
  }

  /** A yes from a cone holds only if its own fence, as the disk is now, would have let it through. */
  const approve: Approve = (call, approval) => {
    const ask: typeof call.ask = async (question) => {
      const answer = await call.ask(question);
      const cone = answer.allowed && answer.by === "agent" ? narrowingOf(call.agent)?.cone : undefined;
      if (!cone || mayItself(cone, approval, (await passFor(cone, "change", new Set())).fence)) return answer;
      return { ...answer, allowed: false, text: "It is beyond its own authority too." };
    };
    // With the network it could fetch any page from its shell.
    const isCovered =
      approval.action.type === "fetch" && approval.scopes.length > 0 && narrowingOf(call.agent)?.reach.network;
    return isCovered
      ? Promise.resolve()
      : askOrFindGrant({ id: call.id, agent: call.agent, signal: call.signal, ask }, approval);
  };

  function surveyOf(root: string): Survey {
    const survey = surveys.get(root) ?? openSurvey(root, home, notify);
    surveys.delete(root);
    for (const [other, { isIdle }] of surveys) if (surveys.size >= MAX_IDLE_SURVEYS && isIdle()) surveys.delete(other);
    surveys.set(root, survey);
    return survey;
  }

  function sightOf(fence: Fence | undefined, sandboxed: boolean): Sight {
    const isSecretsLink = fence ? hardLinksTo(storesIn(fence)) : () => false;
    return {
      fence,
      isSecretsLink,
      mayRead: (path, stats) => !(fence && isHidden(accessAt(fence.rules, path))) && !(stats && isSecretsLink(stats)),
      including: (paths) => sightOf(fence && alsoReading(fence, paths), sandboxed),
      enclose() {
        if (!fence || !sandboxed) return undefined;
        sandbox.prepare(fence.authority);
        return sandbox.enclose(fence);
      },
    };
  }

  async function passFor(agent: AgentRow, purpose: "read" | "change", approved: Set<string>): Promise<Pass> {
    const { works, problem } = agent.mode === "full" ? { works: false, problem: undefined } : await sandbox.probe();
    const own = agent.mode === "full" ? undefined : authority(agent);
    const surveyed = own && purpose === "change" ? own.surveyed.map(surveyOf) : [];
    const guarded = (await Promise.all(surveyed.map((survey) => survey.guarded()))).flat();
    const fence = own && fenceOf(own, around, guarded, works && process.platform === "linux");
    const require = (approval: Approval | undefined) => {
      if (approval && !approved.has(JSON.stringify(approval))) throw new NeedsApproval(approval);
    };
    return {
      ...sightOf(fence, works),
      requireFile: (action) => require(fence && decideFile(fence, { type: "file", ...action }, home)),
      refuseIfHopeless: (path) => void (fence && decideFile(fence, { type: "file", access: "write", path }, home)),
      requireCommand({ command, folder, ...asked }) {
        if (!fence) return undefined;
        const unfenced = asked.unfenced || !works;
        const network = asked.network || unfenced || fence.authority.network;
        require(decideCommand(fence, { type: "command", command, folder, network, unfenced }, problem));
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
  }

  return {
    grants,
    approve,
    authority,
    sandbox,
    mayItself,

    /** Sets which agents have less than a cone has. */
    narrowBy(narrowing: typeof narrowingOf): void {
      narrowingOf = narrowing;
    },

    /** Sets the real paths that an agent reads however little else it sees, and changes only with a yes. */
    lendInstructions(paths: typeof instructionsOf): void {
      instructionsOf = paths;
    },

    /** The first path in a reach that this agent could not itself use. Its mode is left aside: that governs both. */
    async lacks(agent: AgentRow, { visible, writable }: Reach) {
      if (agent.mode === "full") return undefined;
      const { fence } = await passFor({ ...agent, mode: "auto" }, writable.length > 0 ? "change" : "read", new Set());
      const wanted = [
        ...visible.map((path) => ({ type: "file", access: "read", path }) as const),
        ...writable.map((path) => ({ type: "file", access: "write", path }) as const),
      ];
      return wanted.find((action) => fence && decideFile(fence, action, home));
    },

    feature: {
      ...keepGrants(grants),
      sections: (agent) => ({ fence: describeFence(authority(agent), sandbox.state().works) }),
    } satisfies Feature,

    /** For what Parlor reads on an agent's behalf, where nobody can be asked. */
    sight: (agent: AgentRow): Sight =>
      sightOf(agent.mode === "full" ? undefined : fenceOf(authority(agent), around, [], false), false),

    /**
     * Runs a call inside its agent's fence. After each wait for a yes, `attempt` starts again from the mode and the
     * disk as they then are, and gets through only if it still comes to exactly what was approved.
     */
    async within<Result>(
      call: Parameters<Approve>[0],
      purpose: "read" | "change",
      attempt: (pass: Pass) => Promise<Result>,
    ) {
      const approved = new Set<string>();
      for (;;) {
        try {
          return await attempt(await passFor(call.agent, purpose, approved));
        } catch (error) {
          if (!(error instanceof NeedsApproval)) throw error;
          await approve(call, error.approval);
          approved.add(JSON.stringify(error.approval));
        }
      }
    },

    async close(): Promise<void> {
      await Promise.all([sandbox.close(), ...[...surveys.values()].map((survey) => survey.close())]);
    },
  };
}
