import { untilQuiet } from "./settle.ts";
import { hasPaused } from "./typing.ts";

/** A dialog takes the focus, and with it keys that were meant for something else. Throws if the turn has ended. */
export async function giveWayToTyping(turn: AbortSignal): Promise<void> {
  if (!hasPaused()) await untilQuiet(hasPaused);
  turn.throwIfAborted();
  if (!hasPaused()) throw new Error("The user is typing, so the window was left alone.");
}

/** Closing a dialog throws away what was typed in it. */
export function refuseToDiscard(dialogs: HTMLElement[]): void {
  const edited = dialogs.find(({ dataset }) => "typedIn" in dataset);
  if (edited) throw new Error(`The user has typed in "${edited.dataset.page}", so only they can close it.`);
}
