import { type ComponentType, useEffect } from "react";
import { create } from "zustand";
import { whileBusy } from "../actions/busy.ts";

const firstScreen = Promise.withResolvers<void>();

/** Call it once the first screen is drawn. The wait for the host is idle time too, and must not be filled with these. */
export const loadDeferred = () => firstScreen.resolve();

/**
 * Keeps a component out of the first bundle. It loads when first shown or once the window is idle, so that it also
 * opens while the host is away. Unlike `React.lazy`, it shows the moment it has loaded.
 */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const useLoaded = create<{ Component?: ComponentType<Props>; error?: unknown }>(() => ({}));
  const start = () =>
    void whileBusy(load()).then(
      (Component) => useLoaded.setState({ Component }),
      (error) => useLoaded.setState({ error }),
    );
  void firstScreen.promise.then(() => (globalThis.requestIdleCallback ?? setTimeout)(start));

  return function Deferred(props) {
    const { Component, error } = useLoaded();
    useEffect(start, []);
    // A browser does not fetch a failed module again, so only a reload mends this.
    if (error) throw error;
    return Component && <Component {...props} />;
  };
}
