import { counted } from "../ui/wording.ts";

export function WaitingBadge({ count, className = "" }: { count: number; className?: string }) {
  return (
    <span
      role="img"
      aria-label={`${counted(count, "question")} for you`}
      className={`grid h-4.5 min-w-4.5 place-items-center rounded-full bg-accent px-1 font-semibold text-on-accent text-xs/none tabular-nums ${className}`}
    >
      {count}
    </span>
  );
}
