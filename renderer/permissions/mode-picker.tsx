import { Hand, ListChecks, type LucideIcon, ShieldCheck, ShieldOff } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { MODES, type Mode } from "../../app/contract/choices.ts";
import { configure } from "../cones/cone-actions.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Menu, MenuChoices } from "../ui/menu.tsx";

const ABOUT: Record<Mode, { icon: LucideIcon; name: string; meaning: string }> = {
  plan: { icon: ListChecks, name: "Plan", meaning: "Only reads, then proposes a plan for you to edit and accept." },
  ask: { icon: Hand, name: "Ask", meaning: "Asks before every change and every command." },
  auto: {
    icon: ShieldCheck,
    name: "Auto",
    meaning: "Works freely in its folder. Asks before it changes anything else or uses the network.",
  },
  full: { icon: ShieldOff, name: "Full access", meaning: "No fence and no questions. It can do all that you can." },
};

export function ModePicker({ agent }: { agent: Agent }) {
  const { icon: Icon, name } = ABOUT[agent.mode];

  function choose(mode: Mode) {
    if (mode === agent.mode) return;
    if (mode === "full") openOverlay({ type: "full-access", cone: agent });
    else void configure(agent, { mode });
  }

  return (
    <Menu
      trigger={
        <Button
          look="quiet"
          size="small"
          aria-label={`Mode: ${name}`}
          className={`shrink-0 font-normal ${agent.mode === "full" ? "bg-warning-soft text-warning!" : ""}`}
        >
          <Icon className="size-3.5" />
          <span className="@max-tight:sr-only">{name}</span>
        </Button>
      }
    >
      <MenuChoices
        label="What this cone may do"
        value={agent.mode}
        onChoose={choose}
        choices={MODES.map((mode) => ({ value: mode, content: <ModeChoice mode={mode} /> }))}
      />
    </Menu>
  );
}

function ModeChoice({ mode }: { mode: Mode }) {
  const { icon: Icon, name, meaning } = ABOUT[mode];
  return (
    <span className="flex gap-2.5 py-1.5">
      <Icon className={`mt-0.5 ${mode === "full" ? "text-warning" : "text-faint"}`} />
      <span>
        <span className="block font-medium">{name}</span>
        <span className="block text-muted text-xs">{meaning}</span>
      </span>
    </span>
  );
}
