const LOCK = "parlor in front";

let letGo = () => {};

/** A lock, because the browser takes it away however a tab ends. Plain http has neither locks nor notifications. */
function holdWhileFocused(): void {
  letGo();
  if (!document.hasFocus()) return;
  const { promise, resolve } = Promise.withResolvers<void>();
  letGo = resolve;
  void navigator.locks?.request(LOCK, { mode: "shared" }, () => promise);
}

for (const type of ["focus", "blur"]) addEventListener(type, holdWhileFocused);
holdWhileFocused();

/** Whether the user is in this tab, or in another of the same host. They all show the same cone. */
export async function isInFront(): Promise<boolean> {
  return document.hasFocus() || ((await navigator.locks.query()).held ?? []).some(({ name }) => name === LOCK);
}
