/** Longer than the gap between two keys. */
const TYPING_LASTS_MS = 500;

const root = document.documentElement;
let ending: ReturnType<typeof setTimeout> | undefined;

/** While it is, the root has `data-typing`. */
export const isTyping = () => root.hasAttribute("data-typing");

addEventListener("input", () => {
  root.toggleAttribute("data-typing", true);
  clearTimeout(ending);
  ending = setTimeout(() => root.removeAttribute("data-typing"), TYPING_LASTS_MS);
});
