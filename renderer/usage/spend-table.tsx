import { ArrowDown } from "lucide-react";
import { useState } from "react";
import * as z from "zod/mini";
import { chargedUsd, costInWords, type NamedSpend, type Spend } from "../../app/contract/usage.ts";
import { useScreenAction } from "../actions/use-screen-action.ts";
import { Button } from "../ui/button.tsx";
import { tokenCount } from "../ui/wording.ts";
import { cacheHitRate, tokensIn } from "./figures.ts";

const FIRST_ROWS = 8;

const COLUMNS = ["Requests", "Tokens", "Cached", "Cost"] as const;
type Column = (typeof COLUMNS)[number];

const FIGURES: Record<Column, { look: string; of(row: Spend): number }> = {
  Requests: { look: "wide:table-cell hidden w-22", of: (row) => row.requests },
  Tokens: { look: "w-16 wide:w-22", of: tokensIn },
  Cached: { look: "wide:table-cell hidden w-22", of: (row) => row.cacheReadTokens / (row.inputTokens || 1) },
  Cost: { look: "w-22 wide:w-36", of: chargedUsd },
};

export function SpendTable({ heading, rows }: { heading: string; rows: NamedSpend[] }) {
  const [whole, setWhole] = useState(false);
  const [column, setColumn] = useState<Column>("Cost");
  const { ref, run: sortBy } = useScreenAction({
    name: `sort ${heading.toLowerCase()}s`,
    description: `Sort ${heading.toLowerCase()}s by`,
    input: z.enum(COLUMNS),
    value: column,
    run: setColumn,
  });
  const sorted = rows.toSorted((a, b) => FIGURES[column].of(b) - FIGURES[column].of(a));
  return (
    <div>
      <table aria-label={`By ${heading.toLowerCase()}`} className="w-full table-fixed text-right text-sm tabular-nums">
        <thead ref={ref} className="text-faint text-xs">
          <tr className="border-b *:pb-1.5 *:font-normal">
            <th className="text-left font-semibold! text-ink text-sm">{heading}</th>
            {COLUMNS.map((name) => (
              <th key={name} aria-sort={name === column ? "descending" : undefined} className={FIGURES[name].look}>
                <button
                  type="button"
                  className="inline-flex h-6 items-center gap-0.5 rounded-sm hover:text-ink"
                  onClick={() => sortBy(name)}
                >
                  {name === column && <ArrowDown className="size-3" />}
                  {name}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="text-muted">
          {(whole ? sorted : sorted.slice(0, FIRST_ROWS)).map((row) => (
            <tr key={row.id} className="border-b last:border-b-0 *:py-1.5">
              <th scope="row" title={row.name} className="truncate text-left font-normal text-ink normal-nums">
                {row.name}
              </th>
              <td className="wide:table-cell hidden">{row.requests.toLocaleString("en")}</td>
              <td>{tokenCount(tokensIn(row))}</td>
              <td className="wide:table-cell hidden">{cacheHitRate(row)}</td>
              <td className="font-medium text-ink">{costInWords(row)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {!whole && rows.length > FIRST_ROWS && (
        <Button look="quiet" size="small" className="-ml-2" onClick={() => setWhole(true)}>
          Show all {rows.length}
        </Button>
      )}
    </div>
  );
}
