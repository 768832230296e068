import type { Stop } from "../stop.ts";

const DIAGRAM = "```mermaid\nflowchart LR\n  You --> Cone --> Scoops -->|reports| Cone\n  Licks --> Cone\n```";
const FORMULA = String.raw`$$V = \frac{\pi r^2 h}{3} + \frac{2 \pi r^3}{3}$$`;

export const richReplies: Stop = {
  title: "Diagrams, maths, previews and commands",
  steps: [
    {
      text: [
        "Replies can draw:",
        DIAGRAM,
        "A cone of radius $r$ with one scoop holds this much, whether it costs $3 or $5:",
        FORMULA,
        "A path that exists, such as `till.mjs:4`, opens a preview. Type `/` for the commands and try `/cost`. Press ↑ for what you sent before.",
      ].join("\n\n"),
    },
  ],
};
