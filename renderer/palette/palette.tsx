import { Command } from "cmdk";
import { useState } from "react";
import { Finder, FinderField } from "../ui/finder.tsx";
import { InBatches } from "../ui/in-batches.tsx";
import { Keys } from "../ui/keys.tsx";
import { attempt } from "../ui/toasts.tsx";
import { type Item, matching, paletteItems } from "./items.ts";
import { closePalette } from "./palette-store.ts";

/** Typing finds the rest sooner than scrolling would. */
const MAX_SHOWN = 100;

function choose({ run }: Item): void {
  closePalette();
  // Once the focus is back where it was, so that whatever opens can take it from there.
  requestAnimationFrame(() => attempt(Promise.resolve().then(run)));
}

export function Palette() {
  // As they were when it opened, so that nothing moves under the keys.
  const [items] = useState(paletteItems);
  const [typed, setTyped] = useState("");
  const found = matching(items, typed).slice(0, MAX_SHOWN);
  return (
    <Finder label="Command palette" onClose={closePalette}>
      <Command label="Command" shouldFilter={false} vimBindings={false} loop>
        <FinderField value={typed} onValueChange={setTyped} placeholder="Run a command, or go somewhere" />
        <Command.List
          label="Commands"
          hidden={found.length === 0}
          className="max-h-[min(26rem,65vh)] scroll-pt-8 scroll-pb-1.5 overflow-y-auto p-1.5"
        >
          {[...Map.groupBy(found, ({ group }) => group)].map(([group, grouped]) => (
            <Command.Group
              key={group}
              value={group}
              heading={<span className="block px-2.5 pt-2 pb-1 font-medium text-faint text-xs">{group}</span>}
            >
              <InBatches>
                {grouped.map((item) => (
                  <Row key={items.indexOf(item)} value={`${items.indexOf(item)}`} item={item} />
                ))}
              </InBatches>
            </Command.Group>
          ))}
        </Command.List>
        <p role="status" className="wrap-anywhere px-4 py-3 text-faint text-sm empty:p-0">
          {found.length === 0 && `Nothing matches “${typed.trim()}”. Try fewer words.`}
        </p>
      </Command>
    </Finder>
  );
}

function Row({ value, item }: { value: string; item: Item }) {
  return (
    <Command.Item value={value} onSelect={() => choose(item)} className="choice px-2.5!">
      <span className="truncate">{item.label}</span>
      <span className="min-w-0 flex-1 truncate text-faint text-xs">{item.detail}</span>
      {item.keys && <Keys keys={item.keys} />}
    </Command.Item>
  );
}
