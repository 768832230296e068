import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { revealedLine } from "../../app/contract/visible.ts";

interface ListButtonProps {
  icon: LucideIcon;
  name: string;
  onClick(): void;
  /** At its far end. */
  children?: ReactNode;
}

/** One line of a list of things to open. */
export function ListButton({ icon: Icon, name, onClick, children }: ListButtonProps) {
  return (
    <button type="button" className="choice w-full shrink-0 hover:bg-hover focus-visible:bg-selected" onClick={onClick}>
      <Icon className="text-faint" />
      <span className="truncate">{revealedLine(name)}</span>
      {children}
    </button>
  );
}
