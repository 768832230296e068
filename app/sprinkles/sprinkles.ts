import { ParlorError } from "../contract/errors.ts";
import type { Licks } from "../licks/licks.ts";
import type { Desk } from "../one-shots/desk.ts";
import { askOneShot } from "./ask.ts";
import { type Frame, openFrames } from "./frames.ts";
import { limitRate } from "./rate.ts";
import { openShelf } from "./shelf.ts";
import { sprinkleRows } from "./sprinkle-rows.ts";

/** An owner that is this far behind will not catch up with more. */
const MAX_WAITING = 20;

export type Sprinkles = ReturnType<typeof openSprinkles>;

/** Pages that agents write. Open it before the licks start, while rows still say who was at work in the last host. */
export function openSprinkles(desk: Desk, licks: Licks) {
  const { core } = desk;
  const rows = sprinkleRows(core.store);
  const channel = licks.outbox.channel("sprinkle", {});
  const takeTurn = limitRate(core.clock);
  const asking = new WeakSet<Frame>();

  /** Once for each revision, and it starts no run. */
  function tellOfFault(agent: string, page: Pick<Frame, "source" | "title" | "revision">, fault: string): void {
    const { source, title, revision } = page;
    const eventId = `fault:${agent}:${revision}`;
    if (channel.hasSeen(source, eventId) || channel.waiting(agent, source) >= MAX_WAITING) return;
    const line = `${title} has an error.`;
    channel.raise({
      agent,
      source,
      eventId,
      title,
      line,
      body: core.secrets.mask(fault),
      severity: "error",
      quiet: true,
    });
  }

  const shelf = openShelf(desk, {
    rows,
    licks,
    authority: desk.policy,
    onProblem({ name, owner, strangers, revision }, problem) {
      const isHeard = owner !== null && strangers.length === 0 && core.agents.get(owner)?.archived === 0;
      if (isHeard) tellOfFault(owner, { source: name, title: `Sprinkle ${name}`, revision }, problem);
    },
  });
  const frames = openFrames(core, shelf, rows);
  core.features.add(shelf.feature);
  desk.sprinkles.openOf = frames.openSprinklesOf;
  shelf.start();

  return {
    shelf,
    frames,
    close: shelf.close,

    /** The first line is a lick's task, so the page writes only the body, which models are told not to trust. */
    send(frame: Frame, text: string): void {
      const { source, title } = frame;
      const { id: agent, name } = frames.listenerOf(frame);
      if (channel.waiting(agent, source) >= MAX_WAITING)
        throw new ParlorError("refused", `${name} has yet to read the last ${MAX_WAITING}. Try again once it has.`);
      takeTurn(agent);
      const page = "name" in frame.key ? `sprinkle ${source}` : "dip";
      const shown = `You used the ${page}, which sent:`;
      const line = `The user acted in your ${page}. Do what you made it for. Its script sent this:`;
      core.store.transaction(() => channel.raise({ agent, source, title, line, shown, body: core.secrets.mask(text) }));
    },

    async ask(frame: Frame, text: string): Promise<string> {
      const owner = frames.listenerOf(frame);
      if (asking.has(frame)) throw new ParlorError("refused", "The last question is still being answered.");
      takeTurn(owner.id);
      asking.add(frame);
      return askOneShot(desk, frame, owner, core.secrets.mask(text)).finally(() => asking.delete(frame));
    },

    fault(frame: Frame, text: string): void {
      const { id } = frames.listenerOf(frame);
      core.store.transaction(() => tellOfFault(id, frame, text));
    },
  };
}
