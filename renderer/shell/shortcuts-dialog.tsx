import { Dialog } from "../ui/dialog.tsx";
import { Keys } from "../ui/keys.tsx";
import { COMMANDS } from "./shortcuts.ts";
import { closeOverlay } from "./view-store.ts";

const GROUPS = Map.groupBy(
  COMMANDS.flatMap(({ keys, ...command }) => (keys ? { ...command, keys } : [])),
  ({ group }) => group,
);

export function ShortcutsDialog() {
  return (
    <Dialog title="Keyboard shortcuts" onClose={closeOverlay}>
      {[...GROUPS].map(([name, shortcuts]) => (
        <section key={name} className="mt-4">
          <h3 className="font-medium text-faint text-xs">{name}</h3>
          <dl className="mt-1 text-sm">
            {shortcuts.map(({ label, keys }) => (
              <div key={keys} className="flex h-8 items-center justify-between">
                <dt>{label}</dt>
                <dd>
                  <Keys keys={keys} />
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </Dialog>
  );
}
