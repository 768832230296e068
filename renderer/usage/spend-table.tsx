import { useState } from "react";
import { costInWords, type NamedSpend, type Spend } from "../../app/contract/usage.ts";
import { Button } from "../ui/button.tsx";
import { tokenCount } from "../ui/wording.ts";
import { tokensIn } from "./day-chart.tsx";

const FIRST_ROWS = 8;

/** The share of all input that was read from the provider's cache. */
export function cacheHitRate({ cacheReadTokens, inputTokens }: Spend): string {
  return inputTokens === 0 ? "–" : `${Math.floor((cacheReadTokens / inputTokens) * 100)}%`;
}

export function SpendTable({ heading, rows }: { heading: string; rows: NamedSpend[] }) {
  const [whole, setWhole] = useState(false);
  return (
    <div>
      <table aria-label={`By ${heading.toLowerCase()}`} className="w-full table-fixed text-right text-sm tabular-nums">
        <thead className="text-faint text-xs">
          <tr className="border-b *:pb-1.5 *:font-normal">
            <th className="text-left font-semibold! text-ink text-sm">{heading}</th>
            <th className="wide:table-cell hidden w-22">Requests</th>
            <th className="w-14 wide:w-22">Tokens</th>
            <th className="wide:table-cell hidden w-22">Cached</th>
            <th className="w-22 wide:w-36">Cost</th>
          </tr>
        </thead>
        <tbody className="text-muted">
          {(whole ? rows : rows.slice(0, FIRST_ROWS)).map((row) => (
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
