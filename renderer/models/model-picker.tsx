import { ChevronDown, Plug } from "lucide-react";
import { cloneElement, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { useHost } from "../host/host-store.ts";
import { closeOverlay, openOverlay, useView } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { deferred, deferredValue } from "../ui/deferred.tsx";
import { useModel } from "./model-store.ts";

const ModelSearch = deferred(async () => (await import("./model-search.tsx")).ModelSearch);
const usePopover = deferredValue(async () => (await import("@base-ui/react/popover")).Popover);

const openPicker = () => openOverlay({ type: "model-picker" });

export function ModelPicker({ agent }: { agent: Agent }) {
  const open = useView((view) => view.overlay?.type === "model-picker");
  const connected = useHost((host) => host.providers.length > 0);
  const name = useModel(agent.model)?.name ?? agent.model?.replace(/^[^/]+\//, "") ?? "Choose a model";
  const [wasOpened, setWasOpened] = useState(open);
  if (open && !wasOpened) setWasOpened(true);
  const Popover = usePopover(wasOpened);

  if (!connected)
    return (
      <Button size="small" onClick={() => openOverlay({ type: "settings" })}>
        <Plug className="size-3.5 text-accent" /> Connect a provider
      </Button>
    );

  const button = (
    <Button look="quiet" size="small" className="min-w-0" data-readable aria-label={`Model: ${name}`}>
      <span className="truncate">{name}</span>
      <ChevronDown className="size-3.5 text-faint" />
    </Button>
  );
  if (!Popover) return cloneElement(button, { "aria-haspopup": "dialog", "aria-expanded": false, onClick: openPicker });
  return (
    <Popover.Root open={open} onOpenChange={(opening) => (opening ? openPicker() : closeOverlay())}>
      <Popover.Trigger render={button} />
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
