import type { Stop } from "../stop.ts";

export const welcome: Stop = {
  title: "Welcome",
  steps: [
    {
      text: `**No AI model is connected.** These replies come from a script, whatever you type. The rest is real: the tools run, the files change, and every step is saved as it happens.

I am a *cone*, an agent that works in one folder. Mine holds the till of a small ice-cream shop. The folder and this conversation are deleted when the demo ends.`,
    },
  ],
};
