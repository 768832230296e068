import { type ReactNode, type Ref, useRef, useState } from "react";
import { messageOf } from "../../app/contract/errors.ts";
import { Callout } from "./callout.tsx";

interface Outcome {
  ok: boolean;
  text: string;
}

/** Runs a form's actions one at a time, and keeps what the last one said: its own sentence, or its error's. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const awaited = useRef<symbol>(undefined);

  function finish(outcome: Outcome | null) {
    awaited.current = undefined;
    setBusy(false);
    setOutcome(outcome);
  }

  async function run(action: () => Promise<unknown>) {
    if (awaited.current) return;
    const mine = Symbol();
    awaited.current = mine;
    setBusy(true);
    setOutcome(null);
    try {
      const said = await action();
      if (awaited.current === mine) finish(typeof said === "string" ? { ok: true, text: said } : null);
    } catch (error) {
      if (awaited.current === mine) finish({ ok: false, text: messageOf(error) });
    }
  }

  return {
    busy,
    outcome,
    run,
    forget: () => setOutcome(null),
    /** Also stops waiting for the one under way. Only for an action that changes nothing. */
    abandon: () => finish(null),
  };
}

export const bringIntoView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

export function OutcomeLine({ outcome }: { outcome: Outcome | null }) {
  if (!outcome) return null;
  return (
    <Callout role="alert" ref={bringIntoView} tone={outcome.ok ? "good" : "error"}>
      {outcome.text}
    </Callout>
  );
}

/** Nothing, unless something has gone wrong. */
export function ProblemLine({ text }: { text: string | undefined }) {
  return <OutcomeLine outcome={text ? { ok: false, text } : null} />;
}

export function Form({
  ref,
  onSubmit,
  className = "",
  children,
}: {
  ref?: Ref<HTMLFormElement>;
  onSubmit(): void;
  className?: string;
  children: ReactNode;
}) {
  return (
    <form
      ref={ref}
      noValidate
      className={`flex flex-col gap-4 ${className}`}
      onSubmit={(event) => {
        event.preventDefault();
        // React would pass it on to the form that opened this one's dialog.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
