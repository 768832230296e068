import { Bug, Compass, type LucideIcon, Sparkles } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { addToDraft } from "../composer/drafts.ts";
import { flavourOf } from "../cones/flavour.ts";
import { folderName } from "../folders/paths.ts";
import { Button } from "../ui/button.tsx";
import { Splash } from "../ui/splash.tsx";

const STARTERS: { icon: LucideIcon; label: string; prompt: string }[] = [
  { icon: Compass, label: "Show me around", prompt: "Look through this folder and explain how it fits together." },
  { icon: Bug, label: "Fix a failing test", prompt: "Run the tests, find out why any fail, and fix them." },
  { icon: Sparkles, label: "Suggest a tidy-up", prompt: "Suggest three things to tidy here. Change nothing yet." },
];

export function EmptyChat({ agent }: { agent: Agent }) {
  return (
    <Splash
      flavour={flavourOf(agent)}
      title="What shall we work on?"
      text={
        <>
          {agent.name} can read, edit and run things in{" "}
          <strong className="font-medium text-ink">{folderName(agent.folder)}</strong>.
          <br />
          If you close Parlor, it picks up where it left off.
        </>
      }
    >
      <div className="flex flex-wrap justify-center gap-2">
        {STARTERS.map(({ icon: Icon, label, prompt }) => (
          <Button key={label} onClick={() => addToDraft(agent, prompt)}>
            <Icon className="text-faint" /> {label}
          </Button>
        ))}
      </div>
    </Splash>
  );
}
