import type { Stop } from "../stop.ts";

export const rewind: Stop = {
  title: "Take a turn back",
  steps: [
    {
      text: "I'll make a mess with a shell command, in a folder that has no Git.",
      calls: [
        {
          name: "bash",
          input: {
            command: "sed s/250/999/ till.mjs > register.mjs && rm till.mjs && echo 'Charge more.' >> AGENTS.md",
          },
        },
      ],
    },
    {
      text: "Click **3 files changed** below to see the diffs, or to revert one file. To take back the whole turn, point at your message and choose **Rewind**; **Undo rewind** brings it all back. Files that you edit meanwhile are left alone.",
    },
  ],
};
