import { Fragment, type ReactNode } from "react";
import { tokensIn } from "../../app/contract/references.ts";

/** A text with each of its tokens drawn by `draw`, unless that returns nothing. */
export function withTokens(text: string, draw: (token: string) => ReactNode): ReactNode[] {
  const parts: ReactNode[] = [];
  let from = 0;
  for (const { token, start, end } of tokensIn(text)) {
    const drawn = draw(token);
    if (!drawn) continue;
    parts.push(text.slice(from, start), <Fragment key={start}>{drawn}</Fragment>);
    from = end;
  }
  return [...parts, text.slice(from)];
}
