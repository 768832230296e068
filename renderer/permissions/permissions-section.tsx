import { ShieldAlert, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { describeScope } from "../../app/contract/permission-wording.ts";
import type { Grant } from "../../app/contract/policy.ts";
import type { FolderTrust } from "../../app/contract/trust.ts";
import { revealed, revealedLine } from "../../app/contract/visible.ts";
import { withTilde } from "../folders/paths.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { useNotificationPermission } from "../questions/notifications.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { LongText } from "../ui/long-text.tsx";
import { EmptyList, SectionHeading } from "../ui/section.tsx";
import { attempt } from "../ui/toasts.tsx";
import { capitalised } from "../ui/wording.ts";
import { WITHOUT_SANDBOX } from "./permission-banners.tsx";

/** Enough of a granted command to know it by. */
const COMMAND_FIRST_CHARS = 300;

export function PermissionsSection() {
  const grants = useHost((host) => host.grants);
  const trust = useHost((host) => host.trust);
  return (
    <div className="flex flex-col gap-6 text-sm">
      <Part title="Sandbox">
        <Sandbox />
      </Part>
      <Part title="Always allowed" about="What a cone may do without asking again.">
        <Rows label="Grants" empty="Nothing yet. Choosing Always on a card adds it here.">
          {grants.map((grant) => (
            <GrantRow key={grant.id} grant={grant} />
          ))}
        </Rows>
      </Part>
      <Part title="Trusted folders" about="A project’s own .pi/ and .agents/ count only while you trust its folder.">
        <Rows label="Folders" empty="None yet. You are asked when a cone’s folder has one.">
          {trust.map((one) => (
            <TrustRow key={one.folder} {...one} />
          ))}
        </Rows>
      </Part>
      <Notifications />
    </div>
  );
}

function Part({ title, about, children }: { title: string; about?: string; children?: ReactNode }) {
  return (
    <div className="flex flex-col gap-2.5">
      <SectionHeading title={title} about={about} />
      {children}
    </div>
  );
}

function Sandbox() {
  const { works, problem } = useHost((host) => host.sandbox);
  return (
    <Callout tone={works ? "good" : "warn"} icon={works ? ShieldCheck : ShieldAlert}>
      {works
        ? "On. Without your yes, a command cannot write outside its fence, read your credentials or use the network."
        : `${problem} ${WITHOUT_SANDBOX}`}
    </Callout>
  );
}

function Rows({ label, empty, children }: { label: string; empty: string; children: ReactNode[] }) {
  if (children.length === 0) return <EmptyList>{empty}</EmptyList>;
  return (
    <ul
      aria-label={label}
      className="divide-y rounded-lg border *:flex *:items-center *:justify-between *:gap-3 *:px-3.5 *:py-2.5"
    >
      {children}
    </ul>
  );
}

function GrantRow({ grant: { id, agent, scope, grantedAt } }: { grant: Grant }) {
  const cone = useHost((host) => host.agents.find((one) => one.id === agent)?.name ?? agent);
  return (
    <li>
      <div className="wrap-anywhere">
        <p className="font-medium">{capitalised(describeScope(scope))}</p>
        {scope.type === "command" && (
          <div data-private className="font-mono text-muted text-xs/5">
            <LongText text={revealed(scope.command)} firstChars={COMMAND_FIRST_CHARS} />
          </div>
        )}
        <p className="text-faint text-xs">
          {cone} · since {new Date(grantedAt).toLocaleDateString([], { dateStyle: "medium" })}
        </p>
      </div>
      <Button size="small" onClick={() => attempt(call("grants.revoke", { id }))}>
        Revoke
      </Button>
    </li>
  );
}

function TrustRow({ folder, trusted }: FolderTrust) {
  const userHome = useHost((host) => host.userHome);
  return (
    <li>
      <div className="wrap-anywhere">
        <p className="font-medium">{revealedLine(withTilde(folder, userHome))}</p>
        <p className="text-faint text-xs">{trusted ? "Trusted" : "Not trusted"}</p>
      </div>
      <Button size="small" onClick={() => attempt(call("trust.set", { folder, trusted: !trusted }))}>
        {trusted ? "Revoke" : "Trust"}
      </Button>
    </li>
  );
}

const NOTIFYING: Record<NotificationPermission, string> = {
  default: "This browser can tell you when a cone waits for you.",
  granted: "This browser tells you when a cone waits for you.",
  denied: "Blocked by this browser. Allow notifications in its settings for this site.",
};

function Notifications() {
  const [permission, askPermission] = useNotificationPermission();
  if (!permission) return null;
  return (
    <Part title="Notifications" about={NOTIFYING[permission]}>
      {permission === "default" && (
        <Button className="self-start" onClick={askPermission}>
          Turn on notifications
        </Button>
      )}
    </Part>
  );
}
