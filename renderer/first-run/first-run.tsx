import { ArrowRight, Check, Settings } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { configure } from "../cones/cone-actions.ts";
import { FolderField } from "../folders/folder-field.tsx";
import { useHost } from "../host/host-store.ts";
import { AddProvider } from "../settings/provider-form.tsx";
import { Banners } from "../shell/banners.tsx";
import { openOverlay } from "../shell/view-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Splash } from "../ui/splash.tsx";

const STEPS = ["Connect a provider", "Pick a folder"];

export function FirstRun({ cone, onDone }: { cone: Agent; onDone(): void }) {
  const connected = useHost((host) => host.providers.length > 0);
  return (
    <>
      <h1 className="sr-only">Parlor</h1>
      <Banners />
      <div className="relative min-h-0 flex-1 bg-[radial-gradient(40rem_26rem_at_50%_0,color-mix(in_srgb,var(--color-strawberry)_11%,transparent),transparent)]">
        <Splash
          title={connected ? "Where shall we work?" : "Welcome to Parlor"}
          text={
            connected
              ? "Your first cone reads, edits and runs things in one folder. You can change it at any time."
              : "Agents called cones work on your files, for minutes or for days. First, give them a model to think with."
          }
        >
          <div className="w-full max-w-md rounded-xl border bg-raised shadow-lift">
            <Steps current={connected ? 1 : 0} />
            <div className="flex flex-col gap-4 p-5">
              {connected ? (
                <>
                  <FolderField folder={cone.folder} onChoose={(folder) => configure(cone, { folder })} />
                  <Button look="primary" className="self-end" autoFocus onClick={onDone}>
                    Start working here <ArrowRight />
                  </Button>
                </>
              ) : (
                <AddProvider verb="Continue" />
              )}
            </div>
          </div>
        </Splash>
        <IconButton
          icon={Settings}
          label="Settings"
          keys="Mod+,"
          className="absolute top-2.5 right-3"
          onClick={() => openOverlay({ type: "settings" })}
        />
      </div>
    </>
  );
}

function Steps({ current }: { current: number }) {
  return (
    <ol aria-label="Steps" className="flex items-center gap-3 border-b px-5 py-3 font-medium text-sm">
      {STEPS.map((name, index) => (
        <li
          key={name}
          aria-current={index === current ? "step" : undefined}
          className={`flex items-center gap-2 whitespace-nowrap first:flex-1 first:after:ml-1 first:after:flex-1 first:after:border-line first:after:border-t ${index === current ? "" : "text-faint"}`}
        >
          <span
            className={`grid size-5 shrink-0 place-items-center rounded-full text-xs ${index === current ? "bg-ink text-canvas" : "bg-selected"}`}
          >
            {index < current ? <Check className="size-3" /> : index + 1}
          </span>
          {name}
        </li>
      ))}
    </ol>
  );
}
