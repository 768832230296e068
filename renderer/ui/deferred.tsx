import { type ComponentType, useEffect } from "react";
import { create } from "zustand";

/**
 * Keeps a component out of the first bundle. It loads when first shown or once the window is idle, so that it also
 * opens while the host is away. Unlike `React.lazy`, it shows the moment it has loaded.
 */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const useLoaded = create<{ Component?: ComponentType<Props> }>(() => ({}));
  const start = () => void load().then((Component) => useLoaded.setState({ Component }));
  (globalThis.requestIdleCallback ?? setTimeout)(start);

  return function Deferred(props) {
    const Component = useLoaded((loaded) => loaded.Component);
    useEffect(start, []);
    return Component && <Component {...props} />;
  };
}
