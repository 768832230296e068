import { ParlorError } from "../contract/errors.ts";
import { droppingSilences } from "../contract/sprinkles.ts";
import type { Policy } from "../policy/policy.ts";
import type { Asker } from "./authority.ts";
import type { ScoopContext } from "./context.ts";
import { handleOf } from "./scoop-rows.ts";

/** What the user would lose with this scoop, if they have a sprinkle of its open. */
export function lossOf({ sprinkles, scoops }: ScoopContext, scoop: string): string | undefined {
  const open = scoops.get(scoop)?.state === "live" ? sprinkles.openOf(scoop) : [];
  return open.length > 0 ? droppingSilences(handleOf(scoop), open) : undefined;
}

/** For the user, on a road that has shown no warning. */
export function refuseUnconfirmed(context: ScoopContext, scoop: string): void {
  const loss = lossOf(context, scoop);
  if (loss) throw new ParlorError("refused", `${loss} Close it first, then try again.`);
}

/** For an agent, whose call waits for the user's yes. */
export async function approveDrop(context: ScoopContext, policy: Policy, asker: Asker, scoop: string): Promise<void> {
  const reason = lossOf(context, scoop);
  if (!reason) return;
  const action = { type: "drop", scoop: handleOf(scoop) } as const;
  await policy.approve(asker, {
    kind: "approval",
    summary: `Drop the scoop ${action.scoop}`,
    reason,
    action,
    scopes: [],
  });
}
