import type { ComponentProps } from "react";
import { TONES, type Tone } from "./tones.ts";

export function Tag({ tone = "plain", ...props }: { tone?: Tone } & ComponentProps<"span">) {
  return <span className={`shrink-0 rounded-sm px-1.5 font-medium text-xs/5 ${TONES[tone]}`} {...props} />;
}
