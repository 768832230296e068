import type { Agent } from "../../app/contract/agents.ts";
import type { ZonePage } from "../../app/contract/zones.ts";
import { focusComposer } from "../composer/drafts.ts";
import { sendBesideDraft } from "../composer/outgoing.ts";
import { Button } from "../ui/button.tsx";

const EXAMPLES: Record<ZonePage, string[]> = {
  licks: ["What will run next?", "Set up a brief for weekdays at 8:30"],
  usage: ["Which model costs the most?", "How near am I to today's budget?"],
  settings: ["Where do I set a budget?", "Switch to dark mode"],
};

export function EmptyZone({ page, agent }: { page: ZonePage; agent: Agent }) {
  function ask(text: string) {
    sendBesideDraft(agent, text);
    focusComposer();
  }
  return (
    <div className="flex h-full flex-col items-start justify-end-safe gap-1.5 overflow-y-auto px-3 pb-3">
      <p className="px-1 pb-1 text-faint text-sm">Your cone goes on meanwhile, and hears none of this.</p>
      {EXAMPLES[page].map((text) => (
        <Button key={text} size="small" className="shrink-0 font-normal" onClick={() => ask(text)}>
          {text}
        </Button>
      ))}
    </div>
  );
}
