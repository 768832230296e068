import { Lightbulb } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { THINKING_LEVELS, type ThinkingLevel } from "../../app/contract/choices.ts";
import { configure } from "../cones/cone-actions.ts";
import { Button } from "../ui/button.tsx";
import { Menu, MenuChoices } from "../ui/menu.tsx";

const NAMES: Record<ThinkingLevel, string> = {
  off: "Off",
  minimal: "Minimal",
  low: "Low",
  medium: "Medium",
  high: "High",
  xhigh: "Extra high",
};

export function ThinkingPicker({ agent }: { agent: Agent }) {
  return (
    <Menu
      side="top"
      trigger={
        <Button look="quiet" size="small" aria-label={`Thinking: ${NAMES[agent.thinking]}`}>
          <Lightbulb className="size-3.5 text-faint" />
          {NAMES[agent.thinking]}
        </Button>
      }
    >
      <MenuChoices
        label="Thinking"
        value={agent.thinking}
        choices={THINKING_LEVELS.map((level) => ({ value: level, content: NAMES[level] }))}
        onChoose={(thinking) => configure(agent, { thinking })}
      />
    </Menu>
  );
}
