import type { Failure } from "../contract/entries.ts";
import { messageOf } from "../contract/errors.ts";
import type { ProviderErrorKind } from "../providers/provider-error.ts";
import type { Ending } from "./runs.ts";

// Every way that a run can fail, with the remedy that its card offers.

const REMEDIES: Partial<Record<ProviderErrorKind, Failure["remedy"]>> = {
  key: "settings",
  model: "model",
  filter: "drop-turn",
};

/** Thrown by a feature to end the run whose step it is taking part in. */
export class RunHalted extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(ending.outcome === "failed" ? ending.failure.message : "The run was ended.");
    this.ending = ending;
  }
}

function failed(failure: Failure, needsUser: boolean): Ending {
  return { outcome: "failed", failure, needsUser };
}

export function failureOf(error: { kind: ProviderErrorKind; message: string; detail?: string }): Ending {
  const { kind, message, detail } = error;
  return failed({ message, detail, remedy: REMEDIES[kind] ?? "retry" }, kind !== "transient");
}

export const noModel = () =>
  failureOf({ kind: "key", message: "No model provider is set up yet. Add one in Settings." });

export const refused = (detail?: string) =>
  failureOf({ kind: "filter", message: "The provider's content filter stopped this reply.", detail });

export const unfinished = (detail?: string) =>
  failed({ message: "The provider ended the reply before it was finished.", detail, remedy: "retry" }, false);

export const cutShort = () =>
  failed({ message: "The reply reached the model's output limit and is incomplete.", remedy: "continue" }, false);

export const windowTooSmall = (model: string, window: number, needed: number) =>
  failureOf({
    kind: "model",
    message: `The window of ${model}, ${window} tokens, leaves no room beside the ${needed} that instructions and tools take. Choose another model, or serve this one with a larger window.`,
  });

export const crashLoop = (resumes: number) =>
  failed(
    {
      message: `This run was resumed ${resumes} times in a row without getting further, so it is parked.`,
      remedy: "retry",
    },
    true,
  );

export const unexpected = (error: unknown) =>
  failed({ message: "Parlor ran into an unexpected error.", detail: messageOf(error), remedy: "retry" }, true);
