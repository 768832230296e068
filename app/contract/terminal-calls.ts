import * as z from "zod";
import { call, to, upTo, word } from "./call.ts";
import { MAX_TERMINAL_CELLS, MAX_TYPED_CHARS, type Terminal, type TerminalOutput } from "./terminals.ts";

const cells = z.int().min(2).max(MAX_TERMINAL_CELLS);
const size = z.strictObject({ cols: cells, rows: cells });
const colour = z.string().regex(/^#[0-9a-f]{6}$/);
const colours = z.strictObject({ foreground: colour, background: colour });

export const terminalCalls = {
  /** Starts the user's shell in a cone's folder. */
  "terminals.open": call({ to, size: size.default({ cols: 80, rows: 24 }) }).returns<Terminal>(),
  /**
   * Returns what was printed since this connection last asked, as soon as there is any; null once the terminal is
   * gone. The first answer is the whole screen, as is one with `whole` or after falling far behind.
   */
  "terminals.read": call({ id: word, whole: z.boolean().default(false) }).returns<TerminalOutput | null>(),
  "terminals.type": call({
    id: word,
    text: upTo(MAX_TYPED_CHARS, "A paste"),
  }).returns(),
  /** A terminal has one size, which is that of the window that last asked. */
  "terminals.fit": call({ id: word, size, colours: colours.optional() }).returns(),
  /** Hangs up, and returns when the shell has ended. */
  "terminals.close": call({ id: word }).returns(),
};
