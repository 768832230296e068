import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactNode, type Ref, useState } from "react";
import { messageOf } from "../../app/contract/errors.ts";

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

const bringIntoView = (line: HTMLElement | null) => void line?.scrollIntoView({ block: "nearest" });

export function OutcomeLine({ outcome }: { outcome: Outcome | null }) {
  if (!outcome) return null;
  const Icon = outcome.ok ? CircleCheck : CircleAlert;
  return (
    <p
      role="alert"
      ref={bringIntoView}
      className={`wrap-anywhere flex scroll-mb-16 gap-2 rounded-md px-2.5 py-2 text-sm ${outcome.ok ? "bg-success-soft text-success" : "bg-danger-soft text-danger"}`}
    >
      <Icon className="mt-0.5" />
      {outcome.text}
    </p>
  );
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
