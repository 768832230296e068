import type { SandboxState } from "../contract/policy.ts";
import type { Core } from "../engine/core.ts";
import { approver, keepGrants } from "./approvals.ts";
import { openGrants } from "./grants.ts";

export type Policy = ReturnType<typeof openPolicy>;

/** Who may read, write and run what. */
export function openPolicy(core: Pick<Core, "store" | "events" | "clock" | "waits">) {
  const grants = openGrants(core);
  return {
    grants,
    approve: approver(core, grants),
    feature: keepGrants(grants),
    sandbox: (): SandboxState => ({ works: false, problem: "Commands are not fenced yet." }),
  };
}
