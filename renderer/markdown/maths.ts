/** Code and addresses come first, so that a dollar in them opens nothing. */
const NOT_MATHS = String.raw`(?<!\x60)(?<ticks>\x60+)(?!\x60)[^]*?(?<!\x60)\k<ticks>(?!\x60)|\]\([^\s)]*|https?://\S+|\\[\\$]`;
/** As in TeX, no formula holds a blank line. */
const BODY = String.raw`(?:(?!\n\s*\n)[^\x60]){1,4000}?`;
/** Dollars that rate prices, as in "$$ or $$$" and down a table or list, open no formula of several lines. */
const DOLLARS = String.raw`(?<!\$)\$\$(?!\$)(?=.{1,4000}?\$\$|[ \t]*\\|(?<=^[ \t>*+-]{0,40}\$\$)|${BODY}\n[ \t>]*\$\$)(?<dollars>${BODY})(?<!\$)\$\$(?!\$)`;
/** Brackets only on lines of their own: elsewhere `\[1\]` is Markdown for [1]. */
const DISPLAY = String.raw`${DOLLARS}|(?<=^[ \t>]{0,40})\\\[(?<brackets>${BODY})\\\](?=[ \t.,]*$)`;
/** The dollars hug the formula and touch no word, which "$5 and $10" and "$HOME/$USER" do not. */
const INLINE = String.raw`(?<![\w$])\$(?![\s$])(?<dollar>[^$\n\x60]{1,500})(?<![\s\\])\$(?![\w$({])|\\\((?<parens>[^\n\x60]{1,500}?)\\\)`;

const MATHS = new RegExp(`${NOT_MATHS}|${DISPLAY}|${INLINE}`, "gm");

/** Stands in for a formula while the Markdown around it is parsed. Both ends are private-use characters. */
export const STAND_IN = /\uE000(\d+)\uE001/g;

export interface Formula {
  /** With its delimiters. */
  written: string;
  tex: string;
  displayed: boolean;
}

/** Takes the formulas out, since Markdown would read their `_`, `*`, `|` and `\` as its own. */
export function withoutMaths(markdown: string): { text: string; formulas: Formula[] } {
  const formulas: Formula[] = [];
  if (!/\$|\\[[(]/.test(markdown) || markdown.includes("\uE000")) return { text: markdown, formulas };
  const text = markdown.replace(MATHS, (written, ...rest) => {
    const { dollars, brackets, dollar, parens } = rest.at(-1);
    const tex: string | undefined = dollars ?? brackets ?? dollar ?? parens;
    if (!tex?.trim()) return written;
    const displayed = (dollars ?? brackets) !== undefined;
    return `\uE000${formulas.push({ written, tex: tex.replace(/\n[ \t]*(?:> ?)+/g, "\n"), displayed }) - 1}\uE001`;
  });
  return { text, formulas };
}
