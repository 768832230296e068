import type { Lick } from "../../app/contract/licks.ts";

export function LickCard({ lick }: { lick: Lick }) {
  return (
    <section aria-label={`Lick: ${lick.title}`} className="my-3 rounded-lg border bg-raised px-3.5 py-2.5">
      <p className="font-medium">{lick.title}</p>
      <p className="text-muted">{lick.line}</p>
    </section>
  );
}
