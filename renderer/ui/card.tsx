import type { LucideIcon } from "lucide-react";
import { type ReactNode, useId } from "react";

const TONES = { failure: "bg-danger-soft text-danger", question: "bg-accent/12 text-accent" };

interface CardProps {
  tone?: keyof typeof TONES;
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  actions: ReactNode;
}

/** The frame for whatever needs a person. */
export function Card({ tone = "failure", icon: Icon, title, children, actions }: CardProps) {
  const titleId = useId();
  return (
    <section aria-labelledby={titleId} className="flex gap-3 rounded-lg border bg-raised p-4 shadow-lift">
      <span className={`grid size-7 shrink-0 place-items-center rounded-full max-wide:hidden ${TONES[tone]}`}>
        <Icon />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2.5">
        <p id={titleId} className="wrap-break-word pt-0.5 font-medium">
          {title}
        </p>
        {children}
        <div className="flex flex-wrap gap-2 pt-0.5">{actions}</div>
      </div>
    </section>
  );
}
