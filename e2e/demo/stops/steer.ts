import { forWatching } from "../pace.ts";
import type { Stop } from "../stop.ts";

const CHURN = `for tub in 1 2 3 4 5 6 7 8; do echo "Churning tub $tub"; sleep ${forWatching(1)}; done`;

export const steer: Stop = {
  title: "Steer a running cone",
  steps: [
    {
      text: "This command takes a few seconds. **Type something and press Enter while it runs.**",
      calls: [{ name: "bash", input: { command: CHURN } }],
    },
    ({ messages }) => {
      const last = messages.at(-1);
      const heard =
        last?.role === "user"
          ? `Your message reached me as soon as the command ended:\n\n> ${last.text.replaceAll("\n", "\n> ")}`
          : "Nothing came this time. A message sent during a run reaches me as soon as my tools finish.";
      return {
        text: `${heard}\n\nCtrl+Enter (⌘ Enter on a Mac) queues a message for after the run instead, and Esc stops me.`,
      };
    },
  ],
};
