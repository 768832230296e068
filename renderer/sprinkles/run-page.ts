import type { CallInput } from "../../app/contract/calls.ts";
import { messageOf } from "../../app/contract/errors.ts";
import {
  FRAME_SANDBOX,
  FRAMES_PATH,
  MAX_FAULT_CHARS,
  MAX_SENT_CHARS,
  MAX_STATE_CHARS,
} from "../../app/contract/sprinkles.ts";
import { call } from "../host/connection.ts";
import { useTheme } from "../settings/theme.ts";
import { checkFocus, watchAttention } from "./attention.ts";
import { demandConfinement } from "./confinement.ts";
import type { FromFrame, ToFrame } from "./frame/messages.ts";

/** Each save is a flush to disk, so a slider that is dragged saves only this often. */
const KEEP_EVERY_MS = 250;
/** Far more than a page in use says in a second. Past it, the window would stutter. */
const MAX_MESSAGES_A_SECOND = 2000;
/** What a page posts to the window itself is never read, so it may only do so by mistake. */
const MAX_STRAY_MESSAGES = 1000;
const FLOODED = "It sent a flood of messages, so it was stopped.";

export type Page = CallInput<"sprinkles.open">["page"];

export interface PageListener {
  onHeight(pixels: number): void;
  /** Something to tell the user, while the page goes on. Nothing, once a request has worked. */
  onTrouble(sentence: string | undefined): void;
  onStopped(sentence: string): void;
}

/** Runs a page in a frame inside `holder`, and returns what ends it. */
export function runPage(holder: HTMLElement, page: Page, title: string, listener: PageListener): () => void {
  const ended = new AbortController();
  async function start() {
    await demandConfinement();
    const { ticket } = await call("sprinkles.open", { page });
    const close = () => void call("sprinkles.close", { ticket }).catch(() => {});
    if (ended.signal.aborted) return close();
    const frame = Object.assign(document.createElement("iframe"), {
      title,
      name: `${"name" in page ? "sprinkle" : "dip"} ${useTheme.getState()}`,
      sandbox: FRAME_SANDBOX,
      referrerPolicy: "no-referrer",
      src: `${FRAMES_PATH}${ticket}/`,
      className: "block size-full",
    });
    serve(frame, ticket, listener, ended);
    ended.signal.addEventListener("abort", close);
    holder.append(frame);
  }
  start().catch((error) => ended.signal.aborted || listener.onStopped(messageOf(error)));
  return () => ended.abort();
}

function serve(frame: HTMLIFrameElement, ticket: string, listener: PageListener, ended: AbortController): void {
  const { signal } = ended;
  const attention = watchAttention(frame, () => stop("It kept taking the keyboard, so it was stopped."));
  let ports: { from: MessagePort; to: MessagePort } | undefined;
  let unsaved: string | undefined;
  let saving: number | undefined;
  let hasFaulted = false;
  let second = { startedAt: 0, messages: 0 };
  let strays = 0;
  let loads = 0;

  const post = (message: ToFrame) => ports?.to.postMessage(message);

  function fault(text: string) {
    if (hasFaulted) return;
    hasFaulted = true;
    listener.onTrouble(`Its script reports: ${text}`);
    // It is refused if the page may not speak to its owner, which the panel says already.
    call("sprinkles.fault", { ticket, text }).catch(() => {});
  }

  function stop(sentence: string) {
    fault(sentence);
    ended.abort();
    listener.onStopped(sentence);
  }

  function save() {
    clearTimeout(saving);
    saving = unsaved === undefined ? undefined : setTimeout(save, KEEP_EVERY_MS);
    if (unsaved !== undefined)
      call("sprinkles.keep", { ticket, state: unsaved }).catch((error) => listener.onTrouble(messageOf(error)));
    unsaved = undefined;
  }

  async function request(type: "send" | "ask", id: number, text: string, isGesture: boolean) {
    try {
      if (!isGesture) throw new Error("A page can send or ask only just after you click or type in it.");
      const answer = await call(`sprinkles.${type}`, { ticket, text });
      if (!hasFaulted) listener.onTrouble(undefined);
      post({ id, answer: answer ?? undefined });
    } catch (error) {
      if (!signal.aborted) listener.onTrouble(messageOf(error));
      post({ id, error: messageOf(error) });
    }
  }

  function hear(message: MessageEvent<Partial<FromFrame> | null>) {
    if (message.timeStamp - second.startedAt > 1000) second = { startedAt: message.timeStamp, messages: 0 };
    if (++second.messages > MAX_MESSAGES_A_SECOND) return stop(FLOODED);
    const { type, id, text: sent } = message.data ?? {};
    const text = typeof sent === "string" ? sent : "";
    switch (type) {
      case "send":
      case "ask":
        // One character too many is enough for the host to refuse it.
        return request(type, Number(id), text.slice(0, MAX_SENT_CHARS + 1), attention.isGesture(message));
      case "keep":
        unsaved = text.slice(0, MAX_STATE_CHARS + 1);
        return saving ?? save();
      case "fault":
        return fault(text.slice(0, MAX_FAULT_CHARS));
      case "height":
        return listener.onHeight(Number(text) || 0);
      case "pressed":
        return attention.notePress();
      case "blurred":
        return checkFocus();
      case "escape":
        return document.activeElement === frame && frame.parentElement?.focus();
    }
  }

  /** The runtime speaks first. It runs before the page does. */
  function connect(message: MessageEvent) {
    if (message.source !== frame.contentWindow) return;
    const [from, to] = message.ports;
    if (ports || !from || !to) return ++strays > MAX_STRAY_MESSAGES && stop(FLOODED);
    ports = { from, to };
    from.onmessage = hear;
    post({ theme: useTheme.getState() });
  }

  addEventListener("message", connect, { signal });
  frame.addEventListener("load", () => ++loads > 1 && stop("It tried to leave its page, so it was stopped."), {
    signal,
  });
  const stopFollowingTheme = useTheme.subscribe((theme) => post({ theme }));
  signal.addEventListener("abort", () => {
    save();
    stopFollowingTheme();
    attention.stop();
    ports?.from.close();
    ports?.to.close();
    frame.remove();
  });
}
