import headless from "@xterm/headless";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openScreen } from "./screen.ts";

const SIZE = { cols: 20, rows: 6 };

/** A program that has set up the screen as an editor does, and then goes on drawing. */
const SESSION = [
  ..."abcdefghij".split("").map((letter) => `\x1b[32m${letter}\x1b[0m é\r\n`),
  "\x1b]0;title\x07\x1b[?1049h\x1b[?25l\x1b[?1000;1006h\x1b[?2004h\x1b[?1h\x1b[H",
  "head\x1b[6;1H\x1b[7mstatus\x1b[0m\x1b[2;5r\x1b[2;1H",
  "\x1b[1;38;5;208mone\r\ntwo\r\nthree\r\nfour\r\nfive\r\nsix",
].join("");

const written = (terminal, text) => new Promise((resolve) => terminal.write(text, resolve));

async function stateAfter(texts) {
  const terminal = new headless.Terminal({ ...SIZE, allowProposedApi: true });
  let answers = "";
  terminal.onData((text) => {
    answers += text;
  });
  await written(terminal, `${texts.join("")}\x1b[?25$p\x1b[?1006$p\x1b[6n`);
  const { normal, active } = terminal.buffer;
  const lines = (buffer) =>
    Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row)).map((line) => [
      line.translateToString().trimEnd(),
      line.getCell(0).getFgColor(),
    ]);
  return { normal: lines(normal), active: lines(active), modes: terminal.modes, answers };
}

function screenWithLog() {
  const pieces = [];
  const answers = [];
  const screen = openScreen(SIZE, { onPiece: (piece) => pieces.push(piece), onAnswer: (text) => answers.push(text) });
  async function print(text) {
    screen.write(text);
    await expect.poll(screen.unparsedChars, { interval: 1, timeout: 20_000 }).toBe(0);
  }
  return { screen, pieces, answers, print };
}

test("a window that joins at any character ends up like one that was there all along", async () => {
  const expected = await stateAfter([SESSION]);
  expect(expected.active.map(([text]) => text)).toEqual(["head", "three", "four", "five", "six", "status"]);
  const property = fc.asyncProperty(fc.nat(SESSION.length), async (cut) => {
    const { screen, pieces, print } = screenWithLog();
    await print(SESSION.slice(0, cut));
    const [, snapshot] = screen.snapshot();
    pieces.length = 0;
    await print(SESSION.slice(cut));
    expect(await stateAfter([snapshot, ...pieces])).toEqual(expected);
  });
  await fc.assert(property, { seed: 5, numRuns: 80, examples: [[SESSION.length], [SESSION.length - 8]] });
});

test("a program's questions are answered in order, with the window's colours", async () => {
  const { screen, answers, print } = screenWithLog();
  screen.fit(SIZE, { foreground: "#33241c", background: "#f9f4eb" });
  await print("🍦\x1b]11;?\x07\x1b[6n");
  expect(answers).toEqual(["\x1b]11;rgb:f9f9/f4f4/ebeb\x1b\\", "\x1b[1;3R"]);
});
