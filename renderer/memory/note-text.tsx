import type { NoteDraft, OutsideText } from "../../app/contract/memory.ts";
import { revealed } from "../../app/contract/visible.ts";
import { useHost } from "../host/host-store.ts";

export const OUTSIDE: Record<OutsideText, string> = {
  webhook: "a webhook",
  sprinkle: "what a sprinkle sent",
  page: "text from the web",
  mcp: "an MCP server's text",
};

/** A note, with whom it is for and its tags. Hidden characters show, since a model will read them. */
export function NoteText({ note: { text, tags, cone } }: { note: NoteDraft }) {
  const name = useHost((host) => host.agents.find(({ id }) => id === cone)?.name);
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1.5">
      <p className="wrap-anywhere whitespace-pre-wrap text-sm">{revealed(text)}</p>
      <p className="wrap-anywhere flex flex-wrap items-center gap-x-2 gap-y-1 text-faint text-xs">
        <span className="rounded-sm bg-selected px-1.5 font-medium text-muted">
          {name ? `Only ${name}` : "All cones"}
        </span>
        {tags.map((tag) => (
          <span key={tag}>#{revealed(tag)}</span>
        ))}
      </p>
    </div>
  );
}
