import type { ReactNode, Ref } from "react";

interface SectionHeadingProps {
  /** The heading, which can be given the focus when the control that had it goes. */
  ref?: Ref<HTMLHeadingElement>;
  title: string;
  about?: string;
  /** A button beside it. */
  children?: ReactNode;
}

export function SectionHeading({ ref, title, about, children }: SectionHeadingProps) {
  return (
    <div className="grid grid-cols-[1fr_auto] items-center gap-x-3 max-wide:has-[>button]:gap-y-1.5 wide:[&>button]:row-span-2">
      <h3 ref={ref} tabIndex={ref ? -1 : undefined} className="font-semibold text-base outline-none">
        {title}
      </h3>
      {about && <p className="col-start-1 row-start-2 text-muted text-sm max-wide:col-end-3">{about}</p>}
      {children}
    </div>
  );
}

/** Stands in for a list that has nothing in it, and says how to fill it. */
export function EmptyList({ children }: { children: ReactNode }) {
  return (
    <p className="rounded-lg border border-line-strong border-dashed px-3.5 py-3 text-muted text-sm">{children}</p>
  );
}
