import { Wallet } from "lucide-react";
import { useCallback } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import type { Failure } from "../../app/contract/entries.ts";
import { offerInWords } from "../../app/contract/usage.ts";
import { focusComposer } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { useReloaded } from "../host/use-reloaded.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { attempt } from "../ui/toasts.tsx";

export function BudgetCard({ agent, failure: { message, detail } }: { agent: Agent; failure: Failure }) {
  // What other agents spend, and whether they stop too, changes what it takes to go on.
  const { value: offer } = useReloaded(
    useCallback(() => call("budgets.offer", { to: agent.id }), [agent.id]),
    useHost((host) => host),
  );
  const hasRoom = offer?.raise === null;
  function goOn(how: "budgets.raise" | "screen.retry") {
    focusComposer();
    void attempt(call(how, { to: agent.id }));
  }
  return (
    <div className="pt-3 pb-2">
      <Card
        icon={Wallet}
        title={message}
        actions={
          <>
            <Button look="primary" onClick={() => goOn("budgets.raise")}>
              {hasRoom ? "Continue" : "Raise and continue"}
            </Button>
            {!hasRoom && <Button onClick={() => goOn("screen.retry")}>Retry</Button>}
            <Button look="quiet" onClick={() => openOverlay({ type: "settings", section: "Budgets" })}>
              Edit budgets
            </Button>
          </>
        }
      >
        <p className="wrap-anywhere whitespace-pre-line text-muted text-sm">{detail}</p>
        <p className="min-h-lh text-sm">{offer && offerInWords(offer)}</p>
      </Card>
    </div>
  );
}
