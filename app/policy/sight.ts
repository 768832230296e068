import type { BigIntStats } from "node:fs";
import type { Enclosure, Sandbox } from "../shell/sandbox.ts";
import { hardLinksTo } from "./credential-stores.ts";
import { accessAt, alsoReading, type Fence, isHidden, storesIn } from "./fence.ts";

/** What an agent can see without asking. */
export interface Sight {
  /** Undefined in `full` mode. */
  fence: Fence | undefined;
  /** Whether it may read the file at this real path. With `stats`, hard links to secrets are known too. */
  mayRead(path: string, stats?: BigIntStats): boolean;
  isSecretsLink(stats: BigIntStats): boolean;
  /** The same with these paths in view, unless they are secret. */
  including(paths: string[]): Sight;
  /** A sandbox that sees just this, if there is one. */
  enclose(): Enclosure | undefined;
}

/** `sandbox` is one that has proved itself. */
export function sightOf(fence: Fence | undefined, sandbox?: Sandbox): Sight {
  const isSecretsLink = fence ? hardLinksTo(() => storesIn(fence)) : () => false;
  return {
    fence,
    isSecretsLink,
    mayRead: (path, stats) => !(fence && isHidden(accessAt(fence.rules, path))) && !(stats && isSecretsLink(stats)),
    including: (paths) => sightOf(fence && alsoReading(fence, paths), sandbox),
    enclose() {
      if (!fence || !sandbox) return undefined;
      sandbox.prepare(fence.authority);
      return sandbox.enclose(fence);
    },
  };
}
