import { CircleAlert, Gauge, KeyRound, type LucideIcon, PackageX, ShieldAlert } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import type { Failure } from "../../app/contract/entries.ts";
import { ScrollBox } from "../code/scroll-box.tsx";
import { addToDraft, focusComposer } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { LongText } from "../ui/long-text.tsx";
import { attempt } from "../ui/toasts.tsx";
import { BudgetCard } from "../usage/budget-card.tsx";

export async function retry(agent: Agent): Promise<void> {
  focusComposer();
  await attempt(call("screen.retry", { to: agent.id }));
}

async function dropLastTurn(agent: Agent): Promise<void> {
  const dropped = await attempt(call("rewind.apply", { to: agent.id, keepFiles: true }));
  if (dropped) addToDraft(agent, dropped.prompt.text, dropped.prompt.enclosures);
}

interface Remedy {
  icon: LucideIcon;
  label: string;
  apply(agent: Agent): void;
  /** It only mends the cause; the run still has to be tried again. */
  thenRetry?: true;
}

const REMEDIES: Record<Exclude<Failure["remedy"], "raise">, Remedy> = {
  retry: { icon: CircleAlert, label: "Retry", apply: retry },
  continue: { icon: Gauge, label: "Continue", apply: retry },
  "drop-turn": { icon: ShieldAlert, label: "Drop the last turn", apply: dropLastTurn },
  model: {
    icon: PackageX,
    label: "Choose a model",
    apply: () => openOverlay({ type: "model-picker" }),
    thenRetry: true,
  },
  settings: {
    icon: KeyRound,
    label: "Open Settings",
    apply: (agent) => openOverlay({ type: "settings", provider: agent.model?.split("/")[0] }),
    thenRetry: true,
  },
};

export function FailureCard({ agent, failure }: { agent: Agent; failure: Failure }) {
  if (failure.remedy === "raise") return <BudgetCard agent={agent} failure={failure} />;
  const { icon, label, apply, thenRetry } = REMEDIES[failure.remedy];
  return (
    <div className="pt-3 pb-2">
      <Card
        icon={icon}
        title={failure.message}
        actions={
          <>
            <Button look="primary" onClick={() => apply(agent)}>
              {label}
            </Button>
            {thenRetry && <Button onClick={() => retry(agent)}>Retry</Button>}
          </>
        }
      >
        {failure.detail && (
          <ScrollBox
            label="The provider's words"
            className="max-h-32 rounded-md bg-hover px-2.5 py-1.5 font-mono text-muted text-xs"
          >
            <LongText text={failure.detail} />
          </ScrollBox>
        )}
      </Card>
    </div>
  );
}
