import type { RefinementReview } from "../../app/contract/refine.ts";
import { coneOnScreen, useHost } from "../host/host-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { RefinedParts } from "./refined-parts.tsx";

export function SettledRefinement({ review, accepted }: { review: RefinementReview; accepted: boolean }) {
  const cone = useHost(coneOnScreen);
  if (!cone) return null;
  return (
    <>
      <RefinedParts cone={cone.id} parts={review.parts} />
      {accepted && (
        <Button
          size="small"
          className="self-start text-ink"
          onClick={() => openOverlay({ type: "instructions", cone })}
        >
          All refinements…
        </Button>
      )}
    </>
  );
}
