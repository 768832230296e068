import { type ComponentType, useEffect } from "react";
import { create } from "zustand";
import { whileBusy } from "../actions/busy.ts";

const firstScreen = Promise.withResolvers<void>();

/** Call it once the first screen is drawn. The wait for the host is idle time too, and must not be filled with these. */
export const loadDeferred = () => firstScreen.resolve();

/**
 * Keeps something out of the first bundle, and returns a hook that gives it while it is wanted and has loaded. It loads
 * when first wanted or once the window is idle, so that it is also there while the host is away.
 */
export function deferredValue<Value>(load: () => Promise<Value>): (isWanted?: boolean) => Value | undefined {
  const useLoaded = create<{ value?: Value; error?: unknown }>(() => ({}));
  let isStarted = false;
  function start(): void {
    if (isStarted) return;
    isStarted = true;
    void whileBusy(load()).then(
      (value) => useLoaded.setState({ value }),
      (error) => useLoaded.setState({ error }),
    );
  }
  void firstScreen.promise.then(() => (globalThis.requestIdleCallback ?? setTimeout)(start));

  return function useDeferred(isWanted = true) {
    const loaded = useLoaded((state) => (isWanted ? state : undefined));
    useEffect(() => {
      if (isWanted) start();
    }, [isWanted]);
    // A browser does not fetch a failed module again, so only a reload mends this.
    if (loaded?.error) throw loaded.error;
    return loaded?.value;
  };
}

/** The same for a component. Unlike `React.lazy`, it shows the moment it has loaded. */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const useComponent = deferredValue(load);
  return function Deferred(props) {
    const Component = useComponent();
    return Component && <Component {...props} />;
  };
}
