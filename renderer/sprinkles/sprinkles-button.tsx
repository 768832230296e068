import { Candy } from "lucide-react";
import { openPanel } from "../shell/panel-store.ts";
import { IconButton } from "../ui/button.tsx";
import { useSprinkles } from "./sprinkle-store.ts";

export function SprinklesButton({ agent }: { agent: string }) {
  if (useSprinkles((all) => all.length === 0)) return null;
  return <IconButton icon={Candy} label="Sprinkles" onClick={() => openPanel(agent, { type: "sprinkles" })} />;
}
