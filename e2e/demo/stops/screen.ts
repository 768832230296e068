import type { Stop } from "../stop.ts";

const BRIEF = { name: "morning-brief", schedule: "30 8 * * MON-FRI", message: "Total yesterday's orders." };

export const screen: Stop = {
  title: "Watch a cone use the window",
  steps: [
    {
      text: "I can see this window, and use some of it. I will set up a schedule the way you would.",
      calls: [
        { name: "load_tools", input: { group: "screen" } },
        { name: "navigate", input: { page: "licks" } },
      ],
    },
    { calls: [{ name: "act", input: { steps: [{ name: "new schedule" }, { name: "fill", input: BRIEF }] } }] },
    {
      text: "The form is filled in. I will save it, and pause it so that it does not interrupt the tour.",
      calls: [
        { name: "act", input: { steps: [{ name: "submit" }, { name: `pause schedule ${BRIEF.name}` }] } },
        { name: "navigate", input: { page: "chat" } },
        { name: "highlight", input: { target: "Licks" } },
      ],
    },
    {
      text: "The schedule is behind the ringed button. Approvals, modes, keys and budgets I can only point at. **Mod+K** gives you the same actions, and more. Licks, Usage and Settings also have **Ask about this page**, for a question on the side.",
    },
  ],
};
