import type { ReactNode } from "react";
import type { Entry, UserBody } from "../../app/contract/entries.ts";
import { SentAttachments } from "../attachments/sent-attachments.tsx";
import { DeliveryMark } from "../composer/delivery-mark.tsx";
import { withChips } from "../references/chips.tsx";
import { Expansion } from "../slash/expansion.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { LongText } from "../ui/long-text.tsx";

/** A pasted log should not push the conversation off the screen. */
const MESSAGE_FIRST_CHARS = 1500;

export function UserMessage({ entry, actions }: { entry: Entry<UserBody>; actions: ReactNode }) {
  return (
    <article
      aria-label={entry.from?.name ?? "You"}
      data-source={`message:${entry.id}`}
      className={`group/turn relative flex flex-col items-end gap-1 pb-6 ${entry.delivery === "steer" ? "pt-2" : "pt-6"}`}
    >
      {entry.from && <span className="max-w-full truncate pr-2 text-faint text-xs">From {entry.from.name}</span>}
      {entry.delivery && (
        <span className="pr-2">
          <DeliveryMark delivery={entry.delivery} />
        </span>
      )}
      <SentAttachments enclosures={entry.enclosures} />
      <div
        hidden={entry.text.trim() === ""}
        title={new Date(entry.at).toLocaleString()}
        className="max-w-[85%] rounded-xl rounded-br-sm bg-bubble px-3.5 py-2"
      >
        <LongText text={entry.text} firstChars={MESSAGE_FIRST_CHARS} draw={(shown) => withChips(shown, entry)} />
        {entry.expansion && <Expansion text={entry.expansion} />}
      </div>
      <div className="absolute right-0 bottom-0 flex">
        {entry.text && (
          <span className="flex opacity-0 pointer-coarse:opacity-100 transition-opacity focus-within:opacity-100 group-hover/turn:opacity-100">
            <CopyButton label="Copy message" text={entry.text} />
          </span>
        )}
        {actions}
      </div>
    </article>
  );
}
