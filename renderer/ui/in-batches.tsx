import { type ReactNode, startTransition, useEffect, useState } from "react";
import { useBusyWhile } from "../actions/busy.ts";

/** About a screenful of rows, and about a frame's worth of work. */
const BATCH = 16;

/** Draws a long list from the top, a batch at a time, so that keys and clicks are heard meanwhile. */
export function InBatches({ children }: { children: ReactNode[] }) {
  const [shown, setShown] = useState(BATCH);
  const isBehind = shown < children.length;
  useBusyWhile(isBehind);
  useEffect(() => {
    if (isBehind) startTransition(() => setShown(shown + BATCH));
  }, [isBehind, shown]);
  return children.slice(0, shown);
}
