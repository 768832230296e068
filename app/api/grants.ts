import type { HandlersOf, Services } from "./handlers.ts";

export function grantHandlers({ core, policy: { grants } }: Services): HandlersOf<"grants"> {
  return {
    "grants.revoke": ({ id }) => core.store.transaction(() => grants.revoke(id)),
  };
}
