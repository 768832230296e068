import { amountInWords, type BudgetsState, MEASURES } from "../../app/contract/usage.ts";
import { BUDGET_FIELDS } from "./budget-form.ts";

/** A meter for each of today's limits. */
export function Today({ today }: Pick<BudgetsState, "today">) {
  const meters = today.flatMap(({ name, limits, spent }) =>
    MEASURES.flatMap((measure) => {
      const limit = limits[measure];
      if (typeof limit !== "number") return [];
      const text = `${measure === "usd" || measure === "ms" ? amountInWords(measure, spent[measure]) : spent[measure].toLocaleString("en")} of ${amountInWords(measure, limit)}`;
      const label = `${name}, in ${BUDGET_FIELDS[measure].toLowerCase()}`;
      return { label, text, share: limit === 0 ? 1 : Math.min(1, spent[measure] / limit) };
    }),
  );
  if (meters.length === 0) return null;
  return (
    <ul aria-label="Today's budgets" className="grid wide:grid-cols-3 gap-x-6 gap-y-3.5">
      {meters.map(({ label, text, share }) => (
        <li key={label} className="flex min-w-0 flex-col gap-1 text-xs">
          <span className="mb-auto break-words text-faint first-letter:uppercase">{label}</span>
          <span className="h-1.5 overflow-hidden rounded-full bg-selected">
            <span
              className={`block h-full rounded-full ${share < 0.9 ? "bg-muted" : "bg-danger"}`}
              style={{ width: `${share * 100}%` }}
            />
          </span>
          <span className="text-muted tabular-nums">{text}</span>
        </li>
      ))}
    </ul>
  );
}
