const ON_MAC = navigator.platform.startsWith("Mac");

type KeyPress = Pick<KeyboardEvent, "metaKey" | "ctrlKey" | "altKey" | "isComposing" | "keyCode">;

/** Command on a Mac, Control elsewhere. Not with Alt: some layouts type letters that way. */
export function withMod(event: Pick<KeyPress, "metaKey" | "ctrlKey" | "altKey">): boolean {
  return (ON_MAC ? event.metaKey : event.ctrlKey) && !event.altKey;
}

/** Safari ends a composition before the key that ended it arrives, and marks that key with this code. */
const IME_KEY_CODE = 229;

export function belongsToIme(event: KeyPress): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** Enter, but not with Shift, which breaks the line, nor the one that ends a composition. */
export function submits(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !belongsToIme(event);
}

/** `Mod+B` as this keyboard writes it. */
export function keysLabel(keys: string): string {
  return ON_MAC ? keys.replace("Mod+", "⌘").replace("Shift+", "⇧") : keys.replace("Mod", "Ctrl");
}

export function Keys({ keys }: { keys: string }) {
  return (
    <kbd className="whitespace-nowrap rounded-sm border bg-sunken px-1.5 py-px font-sans text-muted text-xs">
      {keysLabel(keys)}
    </kbd>
  );
}
