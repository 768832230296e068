import type { ReactNode } from "react";
import { isReference, type Sealed } from "../../app/contract/enclosures.ts";
import type { UserBody } from "../../app/contract/entries.ts";
import type { Reference } from "../../app/contract/references.ts";
import { agentOnScreen, useHost } from "../host/host-store.ts";
import { openPanel } from "../shell/panel-store.ts";
import { iconOf } from "./icons.ts";
import { withTokens } from "./with-tokens.tsx";

/** Part of a sent message's text, with a chip for each reference in it. */
export function withChips(text: string, { enclosures = [] }: UserBody): ReactNode {
  const references = enclosures.filter(isReference);
  if (references.length === 0) return text;
  return withTokens(text, (token) => {
    const reference = references.find((one) => one.token === token);
    return reference && <Chip reference={reference} />;
  });
}

/** Its text is the token, so a copy of the message holds it too. */
function Chip({ reference }: { reference: Sealed<Reference> }) {
  const agent = useHost((host) => agentOnScreen(host)?.id);
  const { token, captured } = reference;
  const Icon = iconOf(token);
  return (
    <button
      type="button"
      title={`${captured?.name}: ${captured?.span ? "show the snapshot" : "only a pointer was sent"}`}
      onClick={() => agent && openPanel(agent, { type: "snapshot", reference })}
      className={`max-w-full select-text rounded-sm border border-line-strong px-1 text-left text-sm transition-colors hover:border-faint ${captured?.span ? "bg-raised" : "border-dashed text-muted"}`}
    >
      <Icon className={`mr-1 inline size-3! align-[-1px] ${captured?.span ? "text-accent" : ""}`} />
      {token}
    </button>
  );
}
