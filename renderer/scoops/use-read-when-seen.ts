import { useEffect, useRef } from "react";
import { byId } from "../host/agent-lookups.ts";
import { useHost } from "../host/host-store.ts";
import { markRead, useScoops } from "./scoop-store.ts";

/** For the element that shows a report. Once it is in view the scoop's dot goes, unless the scoop has said more since. */
export function useReadWhenSeen(scoop: string | undefined, reportedAt: number) {
  const ref = useRef<HTMLDivElement>(null);
  const isUnread = useScoops(({ unread }) => unread.includes(scoop ?? ""));
  const isNewest = useHost(
    ({ agents }) => (byId(agents).get(scoop ?? "")?.scoop?.restsSince ?? Infinity) <= reportedAt,
  );
  useEffect(() => {
    if (!scoop || !isUnread || !isNewest || !ref.current) return;
    const observer = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && markRead(scoop));
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [scoop, isUnread, isNewest]);
  return ref;
}
