import { ParlorError } from "../contract/errors.ts";
import type { Action, Approval, Scope } from "../contract/pending.ts";
import type { Grant } from "../contract/policy.ts";
import type { Core } from "../engine/core.ts";
import { isInside } from "./paths.ts";

type GrantRow = Omit<Grant, "scope"> & { scope: string };

export type Grants = ReturnType<typeof openGrants>;

/** What the user has answered "Always" to. Changes expect to be inside a transaction. */
export function openGrants({ store: { sql, cached }, events, clock }: Pick<Core, "store" | "events" | "clock">) {
  const read = (row: GrantRow): Grant => ({ ...row, scope: JSON.parse(row.scope) });
  const list = () => sql<GrantRow>("SELECT * FROM grants ORDER BY id").all().map(read);
  const announce = () => events.toHost({ type: "grants", grants: list() });

  return {
    list,

    scopesOf: (agent: string): Scope[] =>
      cached("grants.agent", agent, () =>
        sql<GrantRow>("SELECT * FROM grants WHERE agent = ?")
          .all(agent)
          .map((row) => read(row).scope),
      ),

    add(agent: string, scope: Scope): void {
      sql("INSERT OR IGNORE INTO grants (agent, scope, grantedAt) VALUES (?, ?, ?)").run(
        agent,
        JSON.stringify(scope),
        clock.now(),
      );
      announce();
    },

    revoke(id: number): void {
      if (sql("DELETE FROM grants WHERE id = ?").run(id).changes === 0) {
        throw new ParlorError("not-found", `There is no grant ${id}. It may have been revoked already.`);
      }
      announce();
    },
  };
}

/** A grant counts only where its kind is on offer, so what must be asked each time always is. */
export function covers(granted: Scope, { action, scopes }: Approval): boolean {
  return scopes.some(({ type }) => type === granted.type) && includes(granted, action);
}

function includes(scope: Scope, action: Action): boolean {
  switch (scope.type) {
    case "command":
      return (
        action.type === "command" &&
        action.command === scope.command &&
        action.network === scope.network &&
        action.unfenced === scope.unfenced
      );
    case "network":
      return action.type === "scoops" || (action.type === "command" && !action.unfenced);
    case "origin":
      return action.type === "fetch" && URL.parse(action.url)?.origin === scope.origin;
    case "mcp":
      return action.type === "mcp" && action.server === scope.server && action.tool === (scope.tool ?? action.tool);
    case "folder":
      return (
        action.type === "file" &&
        isInside(scope.path, action.path) &&
        (scope.access === "write" || action.access === "read")
      );
  }
}
