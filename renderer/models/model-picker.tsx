import { Popover } from "@base-ui/react/popover";
import { ChevronDown, Plug } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { useHost } from "../host/host-store.ts";
import { closeOverlay, openOverlay, useView } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { deferred } from "../ui/deferred.tsx";
import { useModel } from "./model-store.ts";

const ModelSearch = deferred(async () => (await import("./model-search.tsx")).ModelSearch);

export function ModelPicker({ agent }: { agent: Agent }) {
  const open = useView((view) => view.overlay?.type === "model-picker");
  const connected = useHost((host) => host.providers.length > 0);
  const name = useModel(agent.model)?.name ?? agent.model?.replace(/^[^/]+\//, "") ?? "Choose a model";

  if (!connected)
    return (
      <Button size="small" onClick={() => openOverlay({ type: "settings" })}>
        <Plug className="size-3.5 text-accent" /> Connect a provider
      </Button>
    );

  return (
    <Popover.Root
      open={open}
      onOpenChange={(opening) => (opening ? openOverlay({ type: "model-picker" }) : closeOverlay())}
    >
      <Popover.Trigger
        render={<Button look="quiet" size="small" className="min-w-0" data-readable aria-label={`Model: ${name}`} />}
      >
        <span className="truncate">{name}</span>
        <ChevronDown className="size-3.5 text-faint" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner side="top" align="start" sideOffset={6} collisionPadding={8}>
          <Popover.Popup
            aria-label="Choose a model"
            className="floating w-88 max-w-(--available-width) overflow-hidden"
          >
            <ModelSearch agent={agent} />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
