import type { Feature } from "./core.ts";

export type Hooks = ReturnType<typeof createHooks>;

/** Features, filed under the steps that they take part in. A round has a dozen steps, and most features join few. */
export function createHooks() {
  const byName = new Map<string, unknown[]>();
  return {
    add(...features: Feature[]): void {
      for (const [name, hook] of features.flatMap(Object.entries))
        if (hook) byName.set(name, [...(byName.get(name) ?? []), hook]);
    },
    /** In the order in which their features were added. */
    all: <Name extends keyof Feature>(name: Name) => (byName.get(name) ?? []) as NonNullable<Feature[Name]>[],
  };
}
