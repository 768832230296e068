const OPEN = "<think>";
const CLOSE = "</think>";
/** A model that begins with more blank space than this is not about to think. */
const MAX_LEADING_CHARS = 1_000;

/**
 * A server without a reasoning parser leaves `<think>…</think>` at the start of the text. This
 * tells the two apart as they stream, holding back only what may be the start of a tag.
 */
export function splitThinkTags(write: (type: "text" | "thinking", text: string) => void) {
  let state: "start" | "thinking" | "after" | "text" = "start";
  let held = "";

  function release(type: "text" | "thinking", end = held.length): void {
    write(type, held.slice(0, end));
    held = held.slice(end);
  }

  return {
    push(delta: string): void {
      held += delta;
      if (state === "start") {
        const start = held.trimStart();
        if (start.startsWith(OPEN)) [state, held] = ["thinking", start.slice(OPEN.length)];
        else if (!OPEN.startsWith(start) || held.length > MAX_LEADING_CHARS) state = "text";
      }
      if (state === "thinking") {
        const end = held.indexOf(CLOSE);
        const partial = held.lastIndexOf("<");
        if (end >= 0) {
          release("thinking", end);
          [state, held] = ["after", held.slice(CLOSE.length)];
        } else release("thinking", partial >= 0 && CLOSE.startsWith(held.slice(partial)) ? partial : held.length);
      }
      if (state === "after") {
        held = held.trimStart();
        if (held) state = "text";
      }
      if (state === "text") release("text");
    },

    flush: (): void => release(state === "thinking" ? "thinking" : "text"),
  };
}
