import { ParlorError } from "../contract/errors.ts";
import type { Answer, Approval } from "../contract/pending.ts";
import type { Core, Feature } from "../engine/core.ts";
import type { Call } from "../engine/tool.ts";
import { covers, type Grants } from "./grants.ts";

/** Returns once the call may go ahead. Throws a sentence for the model if it may not. Use it before `begin`. */
export type Approve = (call: Pick<Call, "id" | "agent" | "ask" | "signal">, approval: Approval) => Promise<void>;

/** The one place where a request to go beyond an agent's authority is raised. */
export function approver({ waits }: Pick<Core, "waits">, grants: Grants): Approve {
  return async (call, approval) => {
    if (grants.scopesOf(call.agent.id).some((scope) => covers(scope, approval))) return;
    // The model reads a message only after the whole reply's results, so a further card would hold it back.
    if (waits.ofSameReply(call.id).some(({ answer }) => answer?.by === "message")) {
      throw new ParlorError(
        "refused",
        "Not done: it needs approval, and the user has written to you. Read that first.",
      );
    }
    const answer = await call.ask(approval);
    if (!answer.allowed) throw new ParlorError("refused", denial(answer));
  };
}

function denial({ by, text = "" }: Answer): string {
  const note = text.trim();
  switch (by) {
    case "stop":
      return "Not done: the user pressed Stop instead of approving it.";
    case "expiry":
      return "Not done: the request for approval expired, as nobody answered within an hour. Do what you can without it, and say what is left for the user.";
    case "message":
      return `Not done: the user wrote to you instead of approving it: ${note}`;
    case "agent":
      return `The agent that you work for denied this${note ? `, with a note: ${note}` : "."}`;
    case "user":
      return note
        ? `The user denied this, with a note: ${note}`
        : "The user denied this. Do not try it another way: carry on without it, or ask what they would prefer.";
  }
}

/** Stores an "Always" in the transaction that settles its card. */
export function keepGrants(grants: Grants): Feature {
  return {
    onSettled({ id, agent, question }, { allowed, always }) {
      if (always === undefined) return;
      if (!allowed) throw new ParlorError("invalid", "Only an approval can be given for always, not a denial.");
      const scopes = question.kind === "approval" ? question.scopes : [];
      const scope = scopes[always];
      if (scope) return grants.add(agent, scope);
      const offer = scopes.length === 0 ? "can only be allowed once" : `offers no scope with the index ${always}`;
      throw new ParlorError("invalid", `${id} ${offer}.`);
    },
  };
}
