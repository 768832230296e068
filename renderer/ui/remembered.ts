import { useState } from "react";

// What belongs to this window rather than to the host: drafts, the theme, the rail.

export function recall<Value>(key: string, fallback: Value): Value {
  try {
    return JSON.parse(localStorage.getItem(`parlor.${key}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** Null forgets. With storage full or forbidden, the value lasts as long as the page. */
export function remember(key: string, value: unknown): void {
  try {
    // Removed first, so that a refused write cannot leave an older value to come back.
    localStorage.removeItem(`parlor.${key}`);
    if (value !== null) localStorage.setItem(`parlor.${key}`, JSON.stringify(value));
  } catch {}
}

export function useRemembered<Value>(key: string, usual: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => recall(key, usual));
  function change(changed: Value) {
    setValue(changed);
    remember(key, changed);
  }
  return [value, change];
}
