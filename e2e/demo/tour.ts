import type { Responder, SeenMessage } from "../scripted-model/index.ts";
import { pieceIn } from "../support/programs.ts";
import { scoopOf } from "../support/scoop-of.ts";
import { forWatching } from "./pace.ts";
import { approve } from "./stops/approve.ts";
import { asking } from "./stops/asking.ts";
import { attachments } from "./stops/attachments.ts";
import { budgets } from "./stops/budgets.ts";
import { fanOut } from "./stops/fan-out.ts";
import { fixATest } from "./stops/fix-a-test.ts";
import { licks } from "./stops/licks.ts";
import { longWork } from "./stops/long-work.ts";
import { pointing } from "./stops/pointing.ts";
import { programs, readPiece } from "./stops/programs.ts";
import { retry } from "./stops/retry.ts";
import { rewind } from "./stops/rewind.ts";
import { richReplies } from "./stops/rich-replies.ts";
import { screen } from "./stops/screen.ts";
import { skillsAndMcp } from "./stops/skills-and-mcp.ts";
import { sprinkles } from "./stops/sprinkles.ts";
import { steer } from "./stops/steer.ts";
import { terminal } from "./stops/terminal.ts";
import { welcome } from "./stops/welcome.ts";

/** A feature joins the tour with a file in stops/ and a place in this list. */
export const STOPS = [
  welcome,
  fixATest,
  steer,
  pointing,
  richReplies,
  approve,
  attachments,
  asking,
  licks,
  screen,
  terminal,
  budgets,
  skillsAndMcp,
  sprinkles,
  longWork,
  programs,
  retry,
  rewind,
  fanOut,
];

/** About as fast as a real model writes. */
const PACE = { chunkChars: 6, chunkMs: 16 };

const heading = (index: number) => `### Scripted tour, ${index + 1} of ${STOPS.length}: ${STOPS[index]?.title}`;

/** Reads its place from the conversation, so the tour survives Stop and starts afresh in a new cone. */
function nextPlace(messages: SeenMessage[]): { stop: number; step: number } {
  let stop = -1;
  let step = 0;
  for (const { text } of messages.filter(({ role }) => role === "assistant")) {
    const started = STOPS.findIndex((_, index) => text.startsWith(heading(index)));
    if (started >= 0) [stop, step] = [started, 0];
    step++;
  }
  return STOPS[stop]?.steps[step] ? { stop, step } : { stop: stop + 1, step: 0 };
}

function invitation(next: number): string {
  const stop = STOPS[next];
  return stop
    ? `Send any message for the next stop: **${stop.title}**.`
    : "That was the whole scripted tour. For a real model, run `npm start`.";
}

export const playTour: Responder = async (request) => {
  const piece = pieceIn(request);
  if (piece) return readPiece(piece.text);
  // Always at their pace, so that their cone has ended its turn by the time they report.
  if (scoopOf(request)) return { ...PACE, ...fanOut.scoop?.(request) };
  const { stop, step } = nextPlace(request.messages);
  const planned = STOPS[stop]?.steps[step];
  if (!planned) return { text: invitation(stop) };
  const reply = typeof planned === "function" ? await planned(request) : planned;
  if ("error" in reply) return reply;
  const paragraphs = [step === 0 && heading(stop), reply.text, !STOPS[stop]?.steps[step + 1] && invitation(stop + 1)];
  return { ...PACE, chunkMs: forWatching(PACE.chunkMs), ...reply, text: paragraphs.filter(Boolean).join("\n\n") };
};
