import { useChat } from "../chat/chat-store.ts";
import { counted, tokenCount } from "../ui/wording.ts";
import { useModel } from "./model-store.ts";

/** From here on the ring takes the colour of a warning. */
const NEARLY_FULL = 0.85;
/** A sliver, so that a ring that is barely used still reads as a meter. */
const LEAST_DRAWN = 0.04;

export function ContextMeter({ model }: { model: string | null }) {
  const tokens = useChat(({ chat }) => chat?.contextTokens);
  const limit = useModel(model)?.contextWindow;
  if (!tokens) return null;

  const frame = "ml-auto flex shrink-0 items-center gap-1.5 pl-2 text-faint text-xs tabular-nums";
  if (!limit)
    return (
      <span title="The size of the last request. This model's limit is not known." className={frame}>
        {tokenCount(tokens)} tokens
      </span>
    );

  const share = Math.min(1, tokens / limit);
  const sentence = `${tokens.toLocaleString("en")} of ${counted(limit, "token")}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a <meter> cannot be drawn as a ring
    <span
      role="meter"
      aria-label="Context"
      aria-valuenow={Math.round(share * 100)}
      aria-valuetext={sentence}
      title={`Context: ${sentence}`}
      className={frame}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true" className="size-3.5 -rotate-90" fill="none" strokeWidth={2.5}>
        <circle cx={8} cy={8} r={6.5} className="stroke-line-strong" />
        <circle
          cx={8}
          cy={8}
          r={6.5}
          pathLength={1}
          strokeDasharray={`${Math.max(share, LEAST_DRAWN)} 1`}
          className={share < NEARLY_FULL ? "stroke-muted" : "stroke-danger"}
        />
      </svg>
      {tokenCount(tokens)} / {tokenCount(limit)}
    </span>
  );
}
