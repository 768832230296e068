import "katex/dist/katex.min.css";
import katex from "katex";

/** No rule or gap that a formula asks for is larger, in ems. */
const MAX_SIZE = 20;

/** False if it is not valid. Commands that link, load or style with HTML are not trusted. */
export function typeset(tex: string, into: HTMLElement, displayMode: boolean): boolean {
  try {
    katex.render(tex, into, { displayMode, trust: false, strict: "ignore", maxSize: MAX_SIZE });
    return true;
  } catch {
    return false;
  }
}
