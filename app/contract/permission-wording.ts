import type { Action, Scope } from "./pending.ts";
import { revealedLine } from "./visible.ts";

// The window and the commands say these alike.

export const UNFENCED_WARNING =
  "This runs outside the sandbox, with all your rights. None of Parlor’s protections hold for it: it can read your keys, change any file and approve its own requests.";

/** Completes "Always allow …". */
export function describeScope(scope: Scope): string {
  switch (scope.type) {
    case "command":
      return `this exact command${commandRights(scope)}`;
    case "network":
      return "the network for all commands";
    case "origin":
      return scope.origin;
    case "mcp":
      return revealedLine(`${scope.tool ? `the tool ${scope.tool}` : "every tool"} of ${scope.server}`);
    case "folder":
      return `${scope.access === "read" ? "reading" : "changes"} in ${revealedLine(scope.path)}`;
  }
}

export function commandRights({
  network,
  unfenced,
}: Pick<Action & { type: "command" }, "network" | "unfenced">): string {
  return unfenced ? " outside the sandbox" : network ? " with the network" : "";
}

export const SCOOPS_NETWORK =
  "Each scoop that this step starts with the network keeps it until it is dropped, for any command and any page.";
