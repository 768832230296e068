import { Wallet } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import type { Failure } from "../../app/contract/entries.ts";
import { amountInWords } from "../../app/contract/usage.ts";
import { focusComposer } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { attempt } from "../ui/toasts.tsx";

export function BudgetCard({ agent, failure: { message, detail, raise } }: { agent: Agent; failure: Failure }) {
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
              Raise and continue
            </Button>
            <Button onClick={() => goOn("screen.retry")}>Retry</Button>
            <Button look="quiet" onClick={() => openOverlay({ type: "settings", section: "Budgets" })}>
              Edit budgets
            </Button>
          </>
        }
      >
        <p className="wrap-anywhere whitespace-pre-line text-muted text-sm">{detail}</p>
        {raise && (
          <p className="text-muted text-sm">
            Raising takes this one budget to{" "}
            <strong className="font-medium text-ink">{amountInWords(raise.measure, raise.to)}</strong>
            {raise.daily ? ", for today only." : "."}
          </p>
        )}
      </Card>
    </div>
  );
}
