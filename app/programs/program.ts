import type { Accounts } from "../budgets/accounts.ts";
import type { StepView } from "../contract/programs.ts";
import type { Core } from "../engine/core.ts";
import type { Step } from "../engine/step.ts";
import type { Call } from "../engine/tool.ts";
import type { Desk } from "../one-shots/desk.ts";
import type { Providers } from "../providers/providers.ts";
import type { Slots } from "../slots/slots.ts";
import type { Allowance } from "./allowance.ts";
import type { FixedStep } from "./plan.ts";
import type { ProgramRows } from "./program-rows.ts";

/** What every program works with. */
export interface Workshop {
  core: Core;
  save: Step["save"];
  slots: Slots;
  desk: Desk;
  accounts: Accounts;
  providers: Providers;
  rows: ProgramRows;
  /** Of the outermost programs that are running, by call. */
  allowances: Map<string, Allowance>;
}

/** One call of `run_program`, while it runs. */
export interface Program extends Workshop {
  call: Call;
  /** Whose replies it may reuse. */
  cone: string;
  /** The outermost program's call, and the agent that made it. */
  root: { call: string; agent: string };
  allowance: Allowance;
  /** Aborted, with the cause, when no more work may start. Requests that are out still finish: they are paid for. */
  halt: AbortController;
  /** Brings the call's row up to date. */
  show(): void;
}

/** One step of it. */
export interface Task extends Program {
  step: FixedStep;
  view: StepView;
}
