import { revealedLine } from "../../app/contract/visible.ts";
import { useDrawnChat } from "../chat/chat-store.ts";

const figure = (value: number) => value.toLocaleString("en", { maximumFractionDigits: 2 });

/** How far a running call says that it has come. */
export function CallProgress({ id }: { id: string }) {
  const progress = useDrawnChat(({ chat }) => chat?.activity?.progress[id]);
  if (!progress || progress.program) return null;
  const { message, done, total } = progress;
  const count = total ? `${figure(done)} of ${figure(total)}` : !message && figure(done);
  return (
    <>
      {message && <span className="truncate text-faint text-xs">{revealedLine(message)}</span>}
      {count && <span className="text-faint text-xs tabular-nums">{count}</span>}
      {!!total && (
        <span aria-hidden className="wide:block hidden h-1 w-14 shrink-0 overflow-hidden rounded-full bg-selected">
          <span className="block h-full bg-accent transition-[width]" style={{ width: `${(100 * done) / total}%` }} />
        </span>
      )}
    </>
  );
}
