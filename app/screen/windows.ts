import { ParlorError } from "../contract/errors.ts";
import type { ScreenEvent, ScreenReply, ScreenRequest } from "../contract/screen.ts";
import type { Core, Feature } from "../engine/core.ts";
import type { Call } from "../engine/tool.ts";
import type { RunRow } from "../store/runs.ts";

/** Several times what a window takes to settle, and short enough that a frozen one does not hold up a run. */
const ANSWER_MS = 15_000;

const NO_WINDOW =
  "There is no window: these tools work only in a run that the user started from a window that is still open. Answer in words.";

const NO_LONGER = "The agent is no longer waiting for this, so it was not done.";

/** A window's connection. */
interface Caller {
  subscribe(topic: string, listen: (send: Window["send"]) => () => void): void;
}

interface Window {
  caller: Caller;
  send(event: ScreenEvent): void;
}

interface Asked {
  window: Window;
  call: Call;
  /** Aborted once it is answered or given up. */
  ended: AbortSignal;
  answer(reply: ScreenReply): void;
  /** Stops the clock, and returns what starts it afresh. */
  pause(): () => void;
}

export type Windows = ReturnType<typeof openWindows>;

/** Which window an agent may see: the one that the user's newest message or Retry in its run came from. */
export function openWindows(core: Core) {
  const windows = new WeakMap<Caller, Window>();
  /** By the request id of a message that has yet to be placed. */
  const offers = new Map<string, { window: Window; page: string }>();
  const lent = new Map<string, { window: Window; run: number | null; used: boolean }>();
  const asked = new Map<number, Asked>();
  /** Stored, so that a restart changes nothing that the model was told. */
  let pages = new Map(core.facts.get("screenPages"));
  let lastId = 0;

  function windowOf(caller: Caller): Window {
    const known = windows.get(caller);
    if (known) return known;
    const window: Window = { caller, send() {} };
    windows.set(caller, window);
    caller.subscribe("screen", (send) => {
      window.send = send;
      return () => forget(window);
    });
    return window;
  }

  function forget(window: Window): void {
    for (const held of [offers, lent]) for (const [key, one] of held) if (one.window === window) held.delete(key);
    for (const one of asked.values()) if (one.window === window) one.answer({ error: "The window has closed." });
  }

  function notePage(agent: string, page: string): void {
    if (pages.get(agent) === page) return;
    const kept = [...new Map(pages).set(agent, page)].filter(([id]) => core.agents.get(id));
    core.facts.set("screenPages", kept);
    pages = new Map(kept);
  }

  function askedOf(caller: Caller, id: number): Asked | undefined {
    return asked.get(id)?.window.caller === caller ? asked.get(id) : undefined;
  }

  const feature: Feature = {
    sections: ({ id }) => ({ screen: pages.has(id) ? `The user last wrote from: ${pages.get(id)}` : undefined }),
    revision: ({ id }) => pages.get(id),

    onPlaced({ agent, sender, requestId, run }) {
      if (sender !== "user") return;
      const offer = offers.get(requestId ?? "");
      core.store.afterCommit(() => offers.delete(requestId ?? ""));
      if (!offer) return letGo(agent);
      lend(offer.window, agent, run);
      if (core.agents.get(agent)?.cone === null) notePage(agent, core.secrets.mask(offer.page));
    },

    onWithdrawn: ({ requestId }) => void offers.delete(requestId ?? ""),
    // The loan stays, for Retry, which reopens the same run.
    onRunEnded: ({ agent }) => tellOfEnd(agent),
  };

  function lend(window: Window, agent: string, run: number | null): void {
    if (lent.get(agent)?.window !== window) letGo(agent);
    lent.set(agent, { used: false, ...lent.get(agent), window, run });
  }

  function tellOfEnd(agent: string): void {
    const loan = lent.get(agent);
    if (!loan?.used) return;
    loan.used = false;
    core.store.afterCommit(() => loan.window.send({ type: "screen", id: ++lastId, agent, request: { to: "let-go" } }));
  }

  function letGo(agent: string): void {
    tellOfEnd(agent);
    lent.delete(agent);
  }

  return {
    feature,

    offer: (caller: Caller, requestId: string, page: string) =>
      void offers.set(requestId, { window: windowOf(caller), page }),

    lend: (caller: Caller, run: RunRow) => lend(windowOf(caller), run.agent, run.id),

    /** One that comes late, or from another window, is dropped. */
    reply: (caller: Caller, id: number, reply: ScreenReply) => askedOf(caller, id)?.answer(reply),

    /** Throws the window's refusal, and at once if there is no window. */
    async ask(call: Call, request: ScreenRequest): Promise<ScreenReply> {
      const { agent, origin, id: run } = call.run;
      const loan = lent.get(agent);
      if (loan?.run !== run || origin !== "user") throw new ParlorError("refused", NO_WINDOW);
      call.signal.throwIfAborted();
      const { promise, resolve: answer } = Promise.withResolvers<ScreenReply>();
      const id = ++lastId;
      const giveUp = () => answer({ error: "The window did not answer. It may be asleep." });
      let cancel = core.clock.after(ANSWER_MS, giveUp);
      const pause = () => {
        cancel();
        return () => {
          if (asked.has(id)) cancel = core.clock.after(ANSWER_MS, giveUp);
        };
      };
      const over = new AbortController();
      asked.set(id, { window: loan.window, call, ended: over.signal, answer, pause });
      call.signal.addEventListener("abort", giveUp);
      loan.used = true;
      loan.window.send({ type: "screen", id, agent, request });
      const reply = await promise;
      cancel();
      asked.delete(id);
      over.abort(new ParlorError("refused", NO_LONGER));
      call.signal.removeEventListener("abort", giveUp);
      if (reply.error !== undefined) throw new ParlorError("refused", reply.error);
      return reply;
    },

    /** Does work for the call that a window is answering. The window is not hurried while the user decides. */
    async onBehalf<Output>(
      caller: Caller,
      id: number,
      work: (call: Call, ended: AbortSignal) => Promise<Output>,
    ): Promise<Output> {
      const open = askedOf(caller, id);
      if (!open) throw new ParlorError("refused", NO_LONGER);
      const resume = open.pause();
      return work(open.call, open.ended).finally(resume);
    },
  };
}
