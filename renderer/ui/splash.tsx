import type { ReactNode } from "react";
import { ConeMark } from "./cone-mark.tsx";

interface SplashProps {
  flavour?: string;
  /** In place of the cone. */
  mark?: ReactNode;
  title: string;
  text: ReactNode;
  children?: ReactNode;
}

/** Fills a space that has nothing else in it yet, and says what to do next. */
export function Splash({ flavour, mark, title, text, children }: SplashProps) {
  return (
    <div className="flex h-full overflow-y-auto">
      <div className="m-auto flex w-full max-w-xl flex-col items-center px-5 py-8">
        {mark ?? <ConeMark large flavour={flavour} className="size-18" />}
        <h2 className="mt-4 text-balance text-center text-title">{title}</h2>
        <p className="wrap-anywhere mt-2 mb-7 max-w-md text-balance text-center text-muted">{text}</p>
        {children}
      </div>
    </div>
  );
}
