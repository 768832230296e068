import type { Core, Feature } from "../engine/core.ts";
import type { ModelRequest } from "../engine/send.ts";
import { tokensOf } from "../engine/size.ts";
import type { Step } from "../engine/step.ts";
import type { Reply } from "../providers/types.ts";
import type { Accounts, Bill } from "./accounts.ts";
import { estimateFor, type LostRequests } from "./lost-requests.ts";
import type { Admitted, Reservations } from "./reservations.ts";

interface MeterParts {
  core: Core;
  save: Step["save"];
  accounts: Accounts;
  reservations: Reservations;
  lost: LostRequests;
  /** A request that its agent waits for is about to go out. */
  onWork(request: ModelRequest, admitted: Admitted): void;
}

/** Reserves for each request, caps it, and charges it however it ends. */
export function meterRequests(parts: MeterParts): Required<Feature>["aroundRequest"] {
  const { core, save, accounts, reservations, lost, onWork } = parts;
  const logFailure = (error: unknown) => core.log("Spending could not be recorded.", error);

  return async (request, proceed) => {
    const { run, model, inputTokens, signal } = request;
    const isRound = request.purpose === "round";
    const isAwaited = request.purpose !== "summary";
    let resting: Promise<void> | undefined;
    const admitted = await reservations.admit(request, () => {
      request.onWait?.("budget");
      if (isRound) resting ??= save(() => lost.rest(run.id)).catch(logFailure);
    });
    const estimate = estimateFor(run, model, inputTokens, admitted.ceiling);
    let side: number | undefined;
    let bill: Bill | undefined;
    let reply: Reply | undefined;

    try {
      if (resting || (isRound && lost.isResting(run.id))) await save(() => lost.stopResting(run.id));
      if (isAwaited) onWork(request, admitted);
      if (!isRound) side = await save(() => lost.openSideRequest(estimate));
      signal.throwIfAborted();

      const sentAt = core.clock.now();
      reply = await proceed({
        ...request,
        maxOutput: admitted.cap ?? request.maxOutput,
        onPiece(piece) {
          bill = estimate;
          request.onPiece?.(piece);
        },
      }).catch((error) => {
        // A refusal costs nothing. A request that we hung up on may have been served all the same.
        if (signal.aborted) bill = estimate;
        throw error;
      });
      bill = { ...estimate, ...usageOf(reply, model, inputTokens), tookMs: Math.max(0, core.clock.now() - sentAt) };
      return reply.stop === "length" && admitted.ifCut ? { ...reply, ending: admitted.ifCut() } : reply;
    } finally {
      // Not before now, so that the first request does not wait for it.
      if (!accounts.prices.isSet(model)) await accounts.prices.load().catch(logFailure);
      const charged = save(() => {
        const charge = bill && accounts.charge(bill);
        if (charge) request.onCharged?.(charge);
        if (side !== undefined) lost.closeSideRequest(side);
        if (isRound && !reply) lost.rest(run.id);
      })
        .catch(logFailure)
        .finally(admitted.release);
      // Left to run on, it shares the transaction that stores the reply.
      if (!isAwaited || !reply) await charged;
    }
  };
}

/** Some servers report nothing, or only zeros. */
function usageOf({ usage, blocks }: Reply, model: string, input: number): Pick<Bill, "usage" | "estimated"> {
  if (usage?.input) return { usage, estimated: false };
  const output = usage?.output || tokensOf({ kind: "assistant", model, blocks });
  return { usage: { input, cacheRead: 0, cacheWrite: 0, output }, estimated: true };
}
