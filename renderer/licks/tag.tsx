import type { ReactNode } from "react";

const TONES = {
  plain: "bg-hover text-muted",
  good: "bg-success-soft text-success",
  warn: "bg-warning-soft text-warning",
  error: "bg-danger-soft text-danger",
};

export type Tone = keyof typeof TONES;

export function Tag({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`shrink-0 rounded-sm px-1.5 font-medium text-xs/5 ${TONES[tone]}`}>{children}</span>;
}
