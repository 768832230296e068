import { loading, running } from "../../support/programs.ts";
import { forWatching } from "../pace.ts";
import type { Stop } from "../stop.ts";

const FAULTS: Record<number, string> = {
  1204: "freezer 2 is at -9 °C",
  7310: "card reader timed out",
  11930: "out of pistachio",
};

export const SALES_LOG = Array.from(
  { length: 12_000 },
  (_, sale) => `sale ${sale}: ${FAULTS[sale] ? `WARNING ${FAULTS[sale]}` : `${1 + (sale % 3)} scoops, paid by card`}\n`,
).join("");

export const programs: Stop = {
  title: "Read more than fits",
  steps: [
    {
      text: "`sales.log` has 12,000 lines. I need not hold them: a **program** has each piece read by a call of its own, and combines what they find.",
      calls: [
        loading("sales.log", "sales"),
        running(
          { op: "chunk", from: "sales", maxChars: 16_000 },
          { op: "map", name: "faults", prompt: "Quote each line that tells of a fault." },
          { op: "reduce", prompt: "List the distinct faults." },
        ),
      ],
    },
    ({ messages }) => ({
      text: `${messages.at(-1)?.text.split("\n\n").at(-1)?.replace(/^/gm, "- ")}\n\n**Open the program's row** to see what was covered and what it cost. Past 64 calls, a card asks you first.`,
    }),
  ],
};

/** Slow enough for the progress bar to be seen. */
export const readPiece = (text: string) => ({
  text: text.match(/sale \d+: WARNING.*/g)?.join("\n") ?? "NONE",
  chunkMs: forWatching(50),
});
