import type { Stop } from "../stop.ts";

const FLAVOURS = ["Pistachio", "Strawberry", "Ube"];

export const asking: Stop = {
  title: "Answer a question, and accept a refinement",
  steps: [
    {
      text: "When only you can know something, I ask. **Choose, or write your own answer.** The card waits across restarts, and holds up no other cone.",
      calls: [{ name: "ask_user", input: { question: "Which flavour should lead the menu?", choices: FLAVOURS } }],
    },
    ({ messages }) => {
      const result = messages.findLast(({ role }) => role === "result");
      const flavour = FLAVOURS.find((one) => result?.text.includes(one));
      const operation = {
        target: "instructions",
        action: "add",
        text: flavour ? `List ${flavour} first on any menu.` : "Ask before you reorder the menu.",
        why: "So that the same question need not be asked again.",
        evidence: flavour ? `The user chose: ${flavour}` : "Which flavour should lead the menu?",
      };
      return { calls: [{ name: "refine", input: { summary: "Keep the order of the menu", operations: [operation] } }] };
    },
    {
      text: "I can learn from what happened, but only with your yes: the card shows the diff and the words that it rests on. Until you decide, it is under **Needs you** at the foot of the rail. The cone's menu has **Instructions and refinements**, where you can roll it back. `/refine` asks me for one.",
    },
  ],
};
