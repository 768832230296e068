import type { SeenRequest } from "../scripted-model/index.ts";

/** The handle of the scoop whose request this is; nothing for a cone's. */
export function scoopOf({ system }: SeenRequest): string | undefined {
  return /^You are .* \(([\w-]+)\), a scoop/m.exec(system)?.[1];
}
