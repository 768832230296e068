/** Sets a key, and forgets the one set longest ago if there are then more than `most`. */
export function keepRecent<Value>(kept: Map<string, Value>, most: number, key: string, value: Value): void {
  // A map keeps a key in its first place, however often it is set again.
  kept.delete(key);
  kept.set(key, value);
  const [oldest] = kept.keys();
  if (oldest !== undefined && kept.size > most) kept.delete(oldest);
}
