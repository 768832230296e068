import { scoopOf } from "../../support/scoop-of.ts";
import type { Stop } from "../stop.ts";

const JOBS = [
  { name: "Sources", role: "scout", prompt: "Which source files does this project have?", glob: "*.mjs" },
  { name: "Tests", role: "reviewer", prompt: "Which tests does this project have?", glob: "**/*.test.*" },
  { name: "Manuals", role: "scout", prompt: "What is written down about this project?", glob: "**/*.md" },
];

export const fanOut: Stop = {
  title: "Hand jobs to scoops",
  steps: [
    {
      text: "Three questions, three scoops, each with a chat of its own. **Watch the rail**, and click one to look in.",
      calls: [
        ...JOBS.map(({ name, role, prompt }) => ({ name: "scoop_scoop", input: { name, role, prompt } })),
        { name: "scoop_wait", input: { scoop_names: JOBS.map(({ name }) => name) } },
      ],
    },
    { text: "I need not stay awake for them. One lick will bring all three answers." },
    { text: "All three have reported. They stay in the rail for more work, until you drop them from their menus." },
  ],
  scoop(request) {
    const job = JOBS.find(({ name }) => scoopOf(request)?.startsWith(name.toLowerCase()));
    const last = request.messages.at(-1);
    if (last?.role === "result") return { text: `I found:\n\n${last.text.trim().replace(/^/gm, "- ")}` };
    return {
      text: "I am a scripted scoop, so whatever I am asked, I look through the folder and say what is there.",
      calls: [{ name: "find", input: { glob: job?.glob ?? "*" } }],
    };
  },
};
