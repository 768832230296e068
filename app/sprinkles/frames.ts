import { hash } from "node:crypto";
import { findAgent } from "../cones/cones.ts";
import type { CheckedInput } from "../contract/calls.ts";
import { ParlorError } from "../contract/errors.ts";
import { whySilent } from "../contract/sprinkles.ts";
import type { Core } from "../engine/core.ts";
import { newToken } from "../sockets/token.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Shelf } from "./shelf.ts";
import type { PageKey, SprinkleRows } from "./sprinkle-rows.ts";

/** A page that is on screen in some window. */
export interface Frame {
  key: PageKey;
  /** What its licks come from, and what its budget is named. */
  source: string;
  title: string;
  owner: string | null;
  revision: number;
  /** A dip's text. A sprinkle's is in its folder. */
  html?: string;
  closed: AbortSignal;
}

/** The page comes with its state. Any other file is only bytes. */
export type FrameFile = { html: string; state: string } | Buffer<ArrayBuffer>;

export type Frames = ReturnType<typeof openFrames>;

/** A ticket lets a frame read its own files, and nothing more. */
export function openFrames(core: Core, shelf: Shelf, rows: SprinkleRows) {
  const frames = new Map<string, Frame>();

  function sprinkle(name: string): Omit<Frame, "closed"> {
    const { owner, revision, problem } = shelf.describe(shelf.demand(name));
    if (problem) throw new ParlorError("invalid", problem);
    return { key: { name }, source: name, title: `Sprinkle ${name}`, owner, revision };
  }

  /** Branches and past conversations share replies, so a dip answers to the agent in whose chat it shows. */
  function dip(to: string, entry: number, html: string): Omit<Frame, "closed"> {
    const { id: owner, head } = findAgent(core, to);
    if (core.entries.newestThrough(head, entry) !== entry)
      throw new ParlorError("refused", "This dip is no longer part of the conversation.");
    const reply = core.entries.get(entry);
    const isOwn =
      reply.kind === "assistant" &&
      !reply.incomplete &&
      reply.blocks.some((block) => block.type === "text" && block.text.includes(html));
    if (!isOwn) throw new ParlorError("refused", "A dip runs only in an agent's own finished reply.");
    return {
      key: { entry, hash: hash("sha256", html) },
      source: `dip-${entry}`,
      title: "Dip",
      owner,
      revision: 0,
      html,
    };
  }

  function demand(ticket: string): Frame {
    const frame = frames.get(ticket);
    if (!frame) throw new ParlorError("not-found", "This page has been closed.");
    return frame;
  }

  return {
    demand,

    open(page: CheckedInput<"sprinkles.open">["page"]): { ticket: string; close(): void } {
      const ticket = newToken();
      const closing = new AbortController();
      const frame = "name" in page ? sprinkle(page.name) : dip(page.to, page.entry, page.html);
      frames.set(ticket, { ...frame, closed: closing.signal });
      return {
        ticket,
        close() {
          frames.delete(ticket);
          closing.abort(new ParlorError("refused", "This page has been closed."));
        },
      };
    },

    file(ticket: string, path: string): FrameFile | undefined {
      const frame = frames.get(ticket);
      if (!frame) return undefined;
      const bytes = "name" in frame.key ? shelf.read(frame.key.name, path) : undefined;
      if (path !== "") return bytes;
      const html = bytes ? new TextDecoder().decode(bytes) : frame.html;
      return html === undefined ? undefined : { html, state: rows.stateOf(frame.key) };
    },

    keep({ key, owner }: Frame, state: string): void {
      try {
        JSON.parse(state);
      } catch {
        throw new ParlorError("invalid", "State must be JSON.");
      }
      // A page that is on its way out leaves nothing for another owner's.
      if (!("name" in key) || rows.get(key.name)?.owner === owner) core.store.transaction(() => rows.keep(key, state));
    },

    /** The agent that it may speak to. */
    listenerOf({ key, owner, revision }: Frame): AgentRow {
      const now = "name" in key ? shelf.describe(shelf.demand(key.name)) : undefined;
      if (now && now.revision !== revision) throw new ParlorError("refused", "It has just changed. Try again.");
      const agent = core.agents.get(owner ?? "");
      const why = whySilent(agent?.archived ? undefined : agent, now?.strangers ?? []);
      if (why || !agent) throw new ParlorError("refused", why ?? "");
      return agent;
    },

    openSprinklesOf(agent: string): string[] {
      const names = frames.values().flatMap(({ key, owner }) => (owner === agent && "name" in key ? [key.name] : []));
      return [...new Set(names)];
    },
  };
}
