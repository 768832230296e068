import { ListChecks, Pencil, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Pending } from "../../app/contract/pending.ts";
import { Button } from "../ui/button.tsx";
import { useRemembered } from "../ui/remembered.ts";
import { GROWING_CONTROL } from "../ui/text-area.tsx";
import { FinishedText } from "./finished-text.tsx";
import { settle } from "./pending.ts";
import { QuestionFrame } from "./question-frame.tsx";

interface Edit {
  plan: string;
  text: string;
}

export function PlanCard({ pending, plan }: { pending: Pending; plan: string }) {
  // Kept like a draft: an edit outlasts scrolling away, another cone and a reload.
  const [edit, setEdit] = useRemembered<Edit | null>(`plan.${pending.agent}`, null);
  const [opened, setOpened] = useState(false);
  const edited = edit?.plan === plan ? edit.text : undefined;

  function toggleEditor() {
    setOpened(true);
    setEdit(edited === undefined ? { plan, text: plan } : null);
  }

  async function accept() {
    if (await settle(pending, { allowed: true, text: edited })) setEdit(null);
  }

  return (
    <QuestionFrame
      pending={pending}
      icon={ListChecks}
      title="Start work on this plan?"
      refuse="Keep planning"
      notePlaceholder="with a note (optional)"
      actions={
        <>
          <Button look="primary" disabled={edited?.trim() === ""} onClick={accept}>
            Accept and start
          </Button>
          <Button onClick={toggleEditor}>
            {edited === undefined ? <Pencil className="size-3.5" /> : <Undo2 className="size-3.5" />}
            {edited === undefined ? "Edit" : "Discard edits"}
          </Button>
        </>
      }
    >
      {edited === undefined ? (
        // A plan that came as an answer is on the screen just above.
        pending.call !== null && <PlanText plan={plan} />
      ) : (
        <textarea
          aria-label="Plan"
          // biome-ignore lint/a11y/noAutofocus: only when the user has just pressed Edit
          autoFocus={opened}
          value={edited}
          onChange={(event) => setEdit({ plan, text: event.target.value })}
          className={`${GROWING_CONTROL} max-h-[50vh] min-h-24 font-mono text-xs/5`}
        />
      )}
    </QuestionFrame>
  );
}

export function PlanText({ plan }: { plan: string }) {
  return (
    <div className="well px-4 py-3">
      <FinishedText text={plan} />
    </div>
  );
}
