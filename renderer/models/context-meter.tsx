import { useChat } from "../chat/chat-store.ts";
import { counted, tokenCount } from "../ui/wording.ts";
import { useModel } from "./model-store.ts";

/** From here on the bar takes the colour of a warning. */
const NEARLY_FULL = 0.85;

export function ContextMeter({ model }: { model: string | null }) {
  const tokens = useChat(({ chat }) => chat?.contextTokens);
  const limit = useModel(model)?.contextWindow;
  if (!tokens) return null;

  const frame = "ml-auto flex shrink-0 items-center gap-2 pl-2 text-faint text-xs tabular-nums";
  if (!limit)
    return (
      <span title="The size of the last request. This model's limit is not known." className={frame}>
        {tokenCount(tokens)} tokens
      </span>
    );

  const share = Math.min(1, tokens / limit);
  const sentence = `${tokens.toLocaleString("en")} of ${counted(limit, "token")}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a <meter> does not take our colours
    <span
      role="meter"
      aria-label="Context"
      aria-valuenow={Math.round(share * 100)}
      aria-valuetext={sentence}
      title={`Context: ${sentence}`}
      className={frame}
    >
      <span className="h-1 w-8 overflow-hidden rounded-full bg-line">
        <span
          className={`block h-full min-w-1 rounded-full ${share < NEARLY_FULL ? "bg-faint" : "bg-danger"}`}
          style={{ width: `${share * 100}%` }}
        />
      </span>
      {tokenCount(tokens)} / {tokenCount(limit)}
    </span>
  );
}
