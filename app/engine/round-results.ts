import type { ImageRef, ResultBody } from "../contract/entries.ts";
import type { Image } from "../providers/types.ts";
import type { StoredEntry } from "../store/entries.ts";
import { getAgent } from "./agents.ts";
import { newestContext } from "./briefing.ts";
import type { Core } from "./core.ts";
import { clip, estimateTokens, fairShare, IMAGE_TOKENS, tokensOf } from "./size.ts";
import { roomForResults, windowOf } from "./window.ts";

/** In a larger window the system prompt leaves room enough, and is not looked up. */
const SMALL_WINDOW_TOKENS = 20_000;
/** Of the room beside the system prompt. Any more, and steers would not fit beside it in a compaction. */
const ROUND_SHARE = 0.4;
const MIN_ROUND_TOKENS = 300;

interface Allowance {
  /** Images in older entries are not sent. */
  imagesFrom: number;
  resultTokens: number | undefined;
}

/** The tokens that the results of an agent's newest reply may take together; nothing, if there is no limit. */
export function roomForRound(core: Core, agent: string, model: string): number | undefined {
  const window = windowOf(core, model);
  const tokens = roomForResults(window);
  const context = window.usable < SMALL_WINDOW_TOKENS && newestContext(core, getAgent(core, agent));
  if (tokens === undefined || !context) return tokens;
  return Math.min(tokens, Math.max(MIN_ROUND_TOKENS, Math.floor((window.usable - tokensOf(context)) * ROUND_SHARE)));
}

/** The room for a round's text. An image may fill a small window's allowance alone, and the words still need some. */
export function tokensBeside(images: number, resultTokens: number): number {
  return Math.max(resultTokens / 4, resultTokens - images * IMAGE_TOKENS);
}

/** One round's results as the model reads them. The long ones share the room equally, and the rest stays by address. */
export function asResults(
  core: Core,
  round: StoredEntry<ResultBody>[],
  { imagesFrom, resultTokens = Infinity }: Allowance,
) {
  let imagesLeft = Math.max(1, Math.floor(resultTokens / IMAGE_TOKENS));
  const shown = round.map(({ id, images = [] }) => {
    const sent = id > imagesFrom ? images.slice(0, imagesLeft) : [];
    imagesLeft -= sent.length;
    return sent;
  });
  const share = fairShare(
    round.map(({ text }) => estimateTokens(text)),
    tokensBeside(shown.flat().length, resultTokens),
  );

  return Promise.all(
    round.map(async ({ id, text, images = [], status }, index) => {
      const loaded = (await Promise.all((shown[index] ?? []).map((image) => loadImage(core, image)))).flat();
      const fitted = clip(text, share, `\n[Cut to fit your window. recall #${id} has all of it.]\n`);
      const said =
        loaded.length < images.length ? `${fitted}\n[An image is left out. recall #${id} shows it.]` : fitted;
      return { text: said.trim() ? said.toWellFormed() : "(no output)", images: loaded, isError: status !== "ok" };
    }),
  );
}

/** A blob that has gone missing must not break the conversation for good. */
export async function loadImage(core: Core, { blob, mediaType }: ImageRef): Promise<Image[]> {
  try {
    return [{ mediaType, base64: (await core.blobs.read(blob)).toString("base64") }];
  } catch (error) {
    core.log(`The image ${blob} cannot be read.`, error);
    return [];
  }
}
