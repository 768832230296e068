import type { Stop } from "../stop.ts";

const todo = (...statuses: string[]) => ({
  name: "todo",
  input: {
    items: ["Look up what failed earlier", "Keep a note of it"].map((text, place) => ({
      text,
      status: statuses[place],
    })),
  },
});

export const longWork: Stop = {
  title: "Work that lasts for days",
  steps: [
    {
      text: "For long work I keep a goal and a to-do list. Both are **above the chat**, and you can change the goal.",
      calls: [{ name: "goal", input: { text: "Keep the shop's tests green" } }, todo("in_progress", "pending")],
    },
    {
      text: "When my window fills up, earlier rounds are summarised. I can still recall any of them word for word.",
      calls: [{ name: "recall", input: { query: "fail 1" } }],
    },
    {
      calls: [
        todo("completed", "completed"),
        { name: "remember", input: { text: "Run the shop's tests after every change to prices.", tags: ["tests"] } },
      ],
    },
    {
      text: "Notes are in **Settings → Memory**. One that I write after reading outside text waits for your yes first. Ctrl+F (⌘ F on a Mac) searches every conversation: try `fail 1`. The figure in the header shows how full my window is.",
    },
  ],
};
