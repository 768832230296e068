import type { Completion, CompletionSource, Span } from "../composer/completion.ts";
import { type BuiltIn, builtInNamed, builtInsFor } from "./built-ins.ts";
import { type Installed, loadInstalled, wasInstalled } from "./installed.ts";

/** Typing finds the rest sooner than scrolling would. */
const MAX_OFFERED = 50;

/** The draft's first word, while the caret is in it and it could still be a command. */
function find(text: string, caret: number): Span | null {
  const word = /^\/[^\s/]*(?=\s|$)/.exec(text)?.[0];
  return word && caret > 0 && caret <= word.length
    ? { start: 0, end: word.length, query: word.slice(1).toLowerCase() }
    : null;
}

function completionOf({ name, hint, description, icon }: BuiltIn | Installed, sends: boolean): Completion {
  return {
    key: name,
    label: `/${name}`,
    detail: hint ? `${hint} · ${description}` : description,
    icon,
    text: `/${name} `,
    sends,
  };
}

export const builtInSource: CompletionSource = {
  find,
  offer(query, agent) {
    // Enter on a skill's whole name must not run a built-in that only begins like it.
    if (wasInstalled(agent, query)) return [];
    const items = builtInsFor(agent).flatMap((command) => {
      const name = [command.name, command.alias].find((name) => name?.startsWith(query));
      return name ? completionOf({ ...command, name }, true) : [];
    });
    return [{ title: "Commands", items }];
  },
};

export const installedSource: CompletionSource = {
  find,
  async offer(query, agent) {
    if (builtInNamed(query)) return [];
    const rank = ({ name }: Installed) => Number(name === query) + Number(name.startsWith(query));
    const found = (await loadInstalled(agent))
      .filter(({ name }) => name.includes(query))
      .sort((a, b) => rank(b) - rank(a))
      .slice(0, MAX_OFFERED);
    return [...Map.groupBy(found, ({ group }) => group)].map(([title, group]) => ({
      title,
      items: group.map((one) => completionOf(one, one.name === query && !one.needsArgs)),
    }));
  },
};
