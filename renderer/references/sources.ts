import { type Pointable, tokenBefore, tokenFor } from "../../app/contract/references.ts";
import type { CompletionSource } from "../composer/completion.ts";
import { enclose } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { ICONS } from "./icons.ts";

const TITLES: Record<Pointable, string> = {
  file: "Files",
  folder: "Files",
  scoop: "Scoops",
  report: "Reports",
  lick: "Licks",
  message: "Messages",
};

/** Whether the last edit was one key's, rather than a paste or a drop. */
let wasTyped = false;
document.addEventListener(
  "input",
  (event) => {
    const { inputType = "", data } = event as InputEvent;
    wasTyped = /^delete|Composition/.test(inputType) || (inputType === "insertText" && [...(data ?? "")].length === 1);
  },
  true,
);

function source(name: "references.named" | "references.said"): CompletionSource {
  return {
    find(text, caret) {
      const typed = tokenBefore(text, caret);
      return typed ? { ...typed, end: caret } : null;
    },

    async offer(query, agent) {
      const choose = (token: string) => enclose(agent, { kind: "reference", token });
      const spelt = wasTyped && tokenFor(query);
      const offers = await call(name, { to: agent.id, query });
      // Typing a token out is as good as choosing it.
      if (spelt && offers.some(({ token }) => token === spelt)) choose(spelt);
      return [...Map.groupBy(offers, ({ what }) => TITLES[what])].map(([title, group]) => ({
        title,
        items: group.map(({ what, token, label, detail }) => ({
          key: token,
          label,
          detail,
          icon: ICONS[what],
          text: `${token} `,
          onChosen: () => choose(token),
        })),
      }));
    },
  };
}

/** Two, so that a search of a long conversation never holds up the files. */
export const REFERENCE_SOURCES = [source("references.named"), source("references.said")];
