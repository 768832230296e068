import type { Stop } from "../stop.ts";

const HOW =
  "Paste a file, drop it on the window, or press the paperclip. I see images, PDFs and text, and get any other file as a path. A very long paste becomes an attachment too.";

export const attachments: Stop = {
  title: "Attach a file to your message",
  steps: [
    ({ messages }) => {
      const said = messages.findLast(({ role }) => role === "user")?.text ?? "";
      const files = [...said.matchAll(/<attachment name="([^"]*)" about="([^"]*)"/g)];
      if (files.length === 0) return { text: `Nothing was attached this time. ${HOW}` };
      const list = files.map(([, name, about]) => `- \`${name}\`: ${about}`).join("\n");
      return { text: `Your message came with:\n\n${list}\n\nClick one in your message to see it larger.` };
    },
  ],
};
