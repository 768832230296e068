import type { CheckedInput } from "../contract/calls.ts";
import { ParlorError } from "../contract/errors.ts";
import { getAgent } from "../engine/agents.ts";
import type { Invocation } from "../engine/handles.ts";
import { limitReached } from "../scoops/life.ts";
import { handleOf, type ScoopRow } from "../scoops/scoop-rows.ts";
import type { Desk } from "./desk.ts";
import { creatorOf, ownScoop } from "./owner.ts";
import { type Commission, takeCommission } from "./requests.ts";
import { checkSchema } from "./schema.ts";

type Request = CheckedInput<"delegate.start"> & Pick<Commission, "piped">;

export async function startOneShot(desk: Desk, by: Invocation, typed: Request): Promise<ScoopRow | { full: string }> {
  const { core, oneShots } = desk;
  const { schema, session, resume, transcript, queue, ...wishes } = typed;
  const creator = creatorOf(desk, by);
  const findEarlier = () => earlierOne(desk, by, creator.id, typed);
  const earlier = findEarlier();
  if (schema !== undefined) await checkSchema(desk, schema);
  const before = earlier && getAgent(core, earlier.id);
  const role = wishes.role ?? earlier?.brief.role?.name;
  const start = await takeCommission(desk, by, creator, {
    ...wishes,
    name: wishes.name ?? before?.name ?? session ?? (role ? undefined : "one-shot"),
    role,
    model: wishes.model ?? before?.model ?? undefined,
    thinking: wishes.thinking ?? before?.thinking,
    systemPrompt: wishes.systemPrompt ?? earlier?.brief.systemPrompt,
    oneShot: true,
    resumes: earlier?.id,
  });

  const whyFull = () => (by.agent === null ? limitReached(desk, getAgent(core, creator.id), by) : undefined);
  for (let full = whyFull(); full !== undefined; full = whyFull()) {
    if (!queue) return { full };
    await core.until(creator.id, () => whyFull() === undefined || undefined, by.ended);
  }

  return core.store.transaction(() => {
    if (findEarlier()?.id !== earlier?.id) {
      throw new ParlorError("refused", `Another command has just begun the session ${session}. Run this one again.`);
    }
    const scoop = start();
    oneShots.begin({
      id: scoop.id,
      caller: by.agent,
      call: by.cause ?? null,
      transcript,
      schema: schema ?? null,
      session: session ?? oneShots.get(scoop.id)?.session ?? null,
      firstRun: getAgent(core, scoop.id).run ?? 0,
    });
    return scoop;
  });
}

/** The one-shot that is to be continued, if any. */
function earlierOne(desk: Desk, by: Invocation, parent: string, { session, resume }: Request): ScoopRow | undefined {
  if (session !== undefined && resume !== undefined) {
    throw new ParlorError("invalid", "Name a session or a handle to resume, not both.");
  }
  const typed = resume ?? (session && desk.oneShots.inSession(parent, session));
  if (typed === undefined) return undefined;
  const scoop = ownScoop(desk, by, typed);
  const row = desk.oneShots.get(scoop.id);
  const refuse = (why: string) => new ParlorError("refused", `${handleOf(scoop.id)} ${why}`);
  if (!row) throw refuse("is a lasting scoop. Give it more work with `agent send`.");
  if (scoop.parent !== parent) throw refuse("was started by another agent, so it cannot be resumed from here.");
  if (scoop.state === "gone") throw refuse("was rewound, so it cannot be resumed.");
  if (row.tie !== "settled" && row.tie !== "handed") throw refuse("is still at work. Wait for it with `agent wait`.");
  return scoop;
}
