import type { SeenRequest } from "../scripted-model/index.ts";

/** The lick tags that a request holds, oldest first. */
export function licksIn(request: SeenRequest | undefined): string[] {
  const said = request?.messages.filter(({ role }) => role === "user") ?? [];
  return said.flatMap(({ text }) => text.match(/<lick [\s\S]*?<\/lick>/g) ?? []);
}
