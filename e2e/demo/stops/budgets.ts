import type { Stop } from "../stop.ts";

const failing = { calls: [{ name: "read", input: { path: "flavours-2019.csv" } }] };

export const budgets: Stop = {
  title: "Catch a run that goes in circles, and see what it cost",
  steps: [
    { text: "I am going to read a file that does not exist, over and over, as a confused model might.", ...failing },
    ...Array(4).fill(failing),
    {
      text: "After five identical failures Parlor asked you before it spent any more.\n\nThis turn's cost is on its **Worked** line and the cone's is in the rail, both at a made-up price. The chart button below the rail opens **Usage**. For a hard stop, give **Each task** one model call under Settings → Budgets: the next run ends in a card that offers **Raise and continue**.",
    },
  ],
};
