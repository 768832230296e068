import { type ReactNode, type Ref, useState } from "react";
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

  async function run(action: () => Promise<unknown>) {
    if (busy) return;
    setBusy(true);
    setOutcome(null);
    try {
      const said = await action();
      if (typeof said === "string") setOutcome({ ok: true, text: said });
    } catch (error) {
      setOutcome({ ok: false, text: messageOf(error) });
    } finally {
      setBusy(false);
    }
  }

  return { busy, outcome, run, forget: () => setOutcome(null) };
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
