import { FolderLock, type LucideIcon, ShieldAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import type { ProjectFolders } from "../../app/contract/trust.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { useRemembered } from "../ui/remembered.ts";
import { attempt } from "../ui/toasts.tsx";

export const WITHOUT_SANDBOX = "Until then, every command asks first.";

export function PermissionBanners({ agent }: { agent: Agent }) {
  return (
    <>
      {agent.mode !== "full" && <SandboxBanner />}
      <TrustBanner key={agent.folder} agent={agent} />
    </>
  );
}

/** Once read it can be put away, since on some systems nothing mends it. Settings goes on saying so. */
function SandboxBanner() {
  const problem = useHost(({ sandbox }) => (sandbox.works ? undefined : sandbox.problem));
  const [read, setRead] = useRemembered("sandbox-problem", "");
  if (!problem || problem === read) return null;
  return (
    <Banner
      label="Sandbox"
      icon={ShieldAlert}
      look="bg-warning-soft text-warning"
      text={`${problem} ${WITHOUT_SANDBOX}`}
    >
      <Button size="small" onClick={() => setRead(problem)} className="text-ink">
        Got it
      </Button>
    </Banner>
  );
}

function TrustBanner({ agent: { id, status } }: { agent: Agent }) {
  const [project, setProject] = useState<ProjectFolders>();
  const decided = useHost((host) => host.trust.some(({ folder }) => folder === project?.folder));
  // Again with each change of status: a run may bring such a folder, with a checkout for one
  useEffect(() => {
    call("trust.inspect", { to: id }).then(setProject, () => {});
  }, [id, status]);
  if (!project || project.found.length === 0 || decided) return null;

  const decide = (trusted: boolean) => attempt(call("trust.set", { folder: project.folder, trusted }));
  const places = project.found.map((name) => `${name}/`).join(" and ");
  return (
    <Banner
      label="Folder trust"
      icon={FolderLock}
      look="bg-sunken text-muted"
      text={`This folder has its own instructions for agents, in ${places}. They are ignored unless you trust it.`}
    >
      <Button size="small" className="text-ink" onClick={() => decide(true)}>
        Trust this folder
      </Button>
      <Button size="small" look="quiet" onClick={() => decide(false)}>
        Keep ignoring
      </Button>
    </Banner>
  );
}

interface BannerProps {
  label: string;
  icon: LucideIcon;
  look: string;
  text: string;
  children: ReactNode;
}

function Banner({ label, icon: Icon, look, text, children }: BannerProps) {
  return (
    <section
      aria-label={label}
      className={`flex shrink-0 flex-wrap items-center justify-end gap-x-1.5 border-b px-4 py-1.5 text-sm ${look}`}
    >
      <p className="wrap-anywhere mr-2 flex flex-1 basis-80 gap-2.5 py-1">
        <Icon className="mt-0.5" />
        {text}
      </p>
      {children}
    </section>
  );
}
