import { Popover } from "@base-ui/react/popover";
import { useChat } from "../chat/chat-store.ts";
import { Spinner } from "../ui/spinner.tsx";
import { tokenCount } from "../ui/wording.ts";
import { Breakdown } from "./breakdown.tsx";

/** From here on the bar takes the colour of a warning. */
const NEARLY_FULL = 0.85;

export function ContextMeter({ agent }: { agent: string }) {
  const context = useChat(({ chat }) => chat?.context);
  const compacting = useChat(({ chat }) => chat?.compacting ?? false);
  if (!context?.tokens) return null;

  const { tokens, limit } = context;
  const share = limit ? Math.min(1, tokens / limit) : 0;
  return (
    <Popover.Root>
      <Popover.Trigger
        openOnHover
        delay={200}
        className="flex h-7 shrink-0 items-center gap-2 rounded-md px-2 text-faint text-xs tabular-nums transition-colors hover:text-ink"
      >
        <span className="sr-only">Context: </span>
        {compacting && (
          <span className="flex items-center gap-1.5 text-muted">
            <Spinner />
            <span className="@max-tight:sr-only">Compacting</span>
          </span>
        )}
        {limit && (
          <span className="h-1 w-8 overflow-hidden rounded-full bg-line @max-tight:hidden">
            <span
              className={`block h-full min-w-1 rounded-full ${share < NEARLY_FULL ? "bg-faint" : "bg-warning"}`}
              style={{ width: `${share * 100}%` }}
            />
          </span>
        )}
        ~{tokenCount(tokens)} {limit ? `/ ${tokenCount(limit)}` : "tokens"}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner align="end" sideOffset={6} collisionPadding={8} className="z-10">
          <Popover.Popup aria-label="Context" className="floating w-72 p-3.5 text-sm">
            <Breakdown agent={agent} context={context} compacting={compacting} />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
