import type { Stop } from "../stop.ts";

export const terminal: Stop = {
  title: "Use the terminal",
  steps: [
    {
      text: "Press **Ctrl+J** (⌘J on a Mac) for your own shell in this folder. Try `agent list --agents`, `models` and `cost`, which ask this Parlor. Then start `top` and reload the window: it is still there.",
    },
  ],
};
