import type { Stop } from "../stop.ts";

export const approve: Stop = {
  title: "Decide what leaves the fence",
  steps: [
    {
      text: "My commands run in a sandbox with no network. When one needs it, I have to ask. This one only prints a line, so **answer the card either way**, or write to me instead.",
      calls: [{ name: "bash", input: { command: 'echo "Ordering 12 tubs of pistachio"', network: true } }],
    },
    ({ messages }) => {
      const denied = messages.findLast((message) => message.role === "result")?.isError;
      return {
        text: `${denied ? "You said no, so it never ran." : "You allowed it, and it ran once."} A card waits across restarts, and holds up no other cone. What you always allow is listed under Settings → Permissions, and the mode in the header decides how much I may do unasked.`,
      };
    },
  ],
};
