import { useCallback, useState } from "react";
import { chargedUsd, type UsageReport, unpricedInWords } from "../../app/contract/usage.ts";
import { useScreenValue } from "../actions/use-screen-action.ts";
import { call } from "../host/connection.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { ProblemLine } from "../ui/form.tsx";
import { tokenCount } from "../ui/wording.ts";
import { PageWithZone } from "../zones/page-with-zone.tsx";
import { CostFigure } from "./cost-figure.tsx";
import { DayChart } from "./day-chart.tsx";
import { cacheHitRate, tokensIn } from "./figures.ts";
import { SpendTable } from "./spend-table.tsx";
import { Switch } from "./switch.tsx";
import { Today } from "./today.tsx";
import { useLive } from "./use-live.ts";

const PERIODS = [7, 30, 90].map((days) => ({ value: days, label: `${days} days` }));
const CHARTS = [
  { value: "cost", label: "Cost" },
  { value: "tokens", label: "Tokens" },
] as const;

const editBudgets = () => openOverlay({ type: "settings", section: "Budgets" });

export function UsagePage() {
  const [days, setDays] = useState(30);
  const { value, error } = useLive(
    useCallback(() => Promise.all([call("usage.report", { days }), call("budgets.read", {})]), [days]),
  );
  return (
    <PageWithZone page="usage" guidance="Budgets are set in settings, on the Budgets tab.">
      <div className="flex flex-col gap-7 overflow-y-auto p-5 wide:px-7">
        <div className="flex items-center justify-between gap-3">
          <Switch label="Period" value={days} choices={PERIODS} onChoose={setDays} />
          <Button size="small" onClick={editBudgets}>
            Edit budgets
          </Button>
        </div>
        <ProblemLine text={error} />
        {value && (
          <>
            <Overview report={value[0]} />
            <Today today={value[1].today} />
            <Tables report={value[0]} />
          </>
        )}
      </div>
    </PageWithZone>
  );
}

function Overview({ report: { total, days } }: { report: UsageReport }) {
  const [chosen, setChosen] = useState<"cost" | "tokens">();
  const measure = chosen ?? (chargedUsd(total) > 0 ? "cost" : "tokens");
  const ref = useScreenValue({
    name: "spend",
    description: "The period, and each of its days",
    value: { total, days },
  });
  if (total.requests === 0)
    return (
      <div className="rounded-lg border border-dashed px-6 py-12 text-center">
        <p className="font-medium">Nothing spent in the last {days.length} days</p>
        <p className="mt-1 text-muted text-sm">Send a cone a message, and what it costs shows here.</p>
      </div>
    );
  const figures = {
    Cost: <CostFigure cost={total} title="Spent in this period" />,
    Tokens: tokenCount(tokensIn(total)),
    Requests: total.requests.toLocaleString("en"),
    "Cache hit rate": cacheHitRate(total),
  };
  return (
    <div ref={ref} className="flex flex-col gap-4">
      <dl className="grid grid-cols-2 wide:grid-cols-4 gap-4">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt className="text-faint text-xs">{name}</dt>
            <dd className="text-title">{figure}</dd>
          </div>
        ))}
      </dl>
      {total.unpriced > 0 && (
        <Callout tone="warn">
          {unpricedInWords(total)}{" "}
          <button type="button" className="rounded-sm font-medium underline" onClick={editBudgets}>
            Set a price
          </button>
        </Callout>
      )}
      <div className="relative flex flex-col gap-3 rounded-lg border bg-canvas p-4">
        <div className="wide:absolute top-3 right-3">
          <Switch label="Chart" value={measure} choices={CHARTS} onChoose={setChosen} />
        </div>
        <DayChart days={days} measure={measure} />
      </div>
    </div>
  );
}

function Tables({ report: { cones, models, origins } }: { report: UsageReport }) {
  if (models.length === 0) return null;
  const sources = origins.map((row) => (row.id === "user" ? { ...row, name: "Your messages" } : row));
  return (
    <>
      <SpendTable heading="Cone" rows={cones} />
      <SpendTable heading="Model" rows={models} />
      <SpendTable heading="Source" rows={sources} />
    </>
  );
}
