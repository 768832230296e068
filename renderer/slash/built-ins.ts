import {
  CircleDollarSign,
  CircleHelp,
  Copy,
  Cpu,
  FoldVertical,
  History,
  type LucideIcon,
  RotateCw,
  Sprout,
  SquarePen,
  Target,
  Wrench,
} from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import type { BuiltInName } from "../../app/contract/slash.ts";

export interface BuiltIn {
  name: BuiltInName;
  alias?: BuiltInName;
  /** What may follow its name. Without this, nothing may. */
  hint?: string;
  description: string;
  icon: LucideIcon;
  conesOnly?: true;
  /** Its function in actions.tsx, which is loaded on first use. */
  action: keyof typeof import("./actions.tsx");
}

/** In the order of the menu, where Enter takes the first: the harmless ones lead. */
const BUILT_INS: BuiltIn[] = [
  { name: "help", icon: CircleHelp, description: "List the commands", action: "showHelp" },
  { name: "cost", icon: CircleDollarSign, description: "Show what has been spent", action: "showCost" },
  { name: "tools", icon: Wrench, description: "List the tools that it can call", action: "showTools" },
  { name: "copy", icon: Copy, description: "Copy the conversation as Markdown", action: "copyConversation" },
  { name: "model", hint: "[provider/model]", icon: Cpu, description: "Choose a model", action: "chooseModel" },
  { name: "goal", hint: "[text]", icon: Target, description: "Set what the work is for", action: "setGoal" },
  { name: "rewind", icon: History, description: "Take back the last turn", action: "rewind" },
  { name: "retry", icon: RotateCw, description: "Go on after a failure or a Stop", action: "retry" },
  { name: "compact", icon: FoldVertical, description: "Summarise earlier rounds", action: "compact" },
  {
    name: "refine",
    hint: "[focus]",
    conesOnly: true,
    icon: Sprout,
    description: "Ask what it should learn from this conversation",
    action: "refine",
  },
  {
    name: "new",
    alias: "clear",
    conesOnly: true,
    icon: SquarePen,
    description: "Archive this conversation and start afresh",
    action: "startAnew",
  },
];

export function builtInNamed(name: string): BuiltIn | undefined {
  return BUILT_INS.find((command) => command.name === name || command.alias === name);
}

export function builtInsFor(agent: Agent): BuiltIn[] {
  return BUILT_INS.filter(({ conesOnly }) => !(conesOnly && agent.scoop));
}
