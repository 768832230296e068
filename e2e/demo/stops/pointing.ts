import type { Stop } from "../stop.ts";

export const pointing: Stop = {
  title: "Point at things",
  steps: [
    {
      text: [
        "Type **@** and a few letters, such as `@till`, to point at a file, a folder, a scoop, a lick or an earlier message. Or select some of this sentence, and choose **Ask about this**.",
        "What you point at goes along as a snapshot. Once it is sent, click its chip to see exactly what I was given.",
      ].join("\n\n"),
    },
  ],
};
