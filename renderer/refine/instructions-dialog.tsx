import { ChevronRight, Undo2 } from "lucide-react";
import { useId, useRef, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { MAX_INSTRUCTIONS_CHARS, type Refinement } from "../../app/contract/refine.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { useChanges } from "../host/changes.ts";
import { call } from "../host/connection.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, OutcomeLine, ProblemLine, useAction } from "../ui/form.tsx";
import { useRemembered } from "../ui/remembered.ts";
import { GROWING_CONTROL } from "../ui/text-area.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { dayOf } from "../ui/wording.ts";
import { RefinedParts } from "./refined-parts.tsx";

export function InstructionsDialog({ cone }: { cone: Agent }) {
  const to = cone.id;
  const { value, error } = useLoaded(
    () => Promise.all([call("instructions.read", { to }), call("refinements.list", { to })]),
    useChanges("refinements"),
  );
  if (!value && !error) return null;
  return (
    <Dialog list title={`Instructions for ${cone.name}`} onClose={closeOverlay}>
      <div className="flex flex-col gap-6 overflow-y-auto p-5">
        <ProblemLine text={error} />
        {value && <Editor cone={cone} saved={value[0].text} />}
        {value && <History refinements={value[1]} />}
      </div>
    </Dialog>
  );
}

function Editor({ cone, saved }: { cone: Agent; saved: string }) {
  // Kept like a draft, with the text that it began from.
  const key = `instructions.${cone.id}.${cone.createdAt}`;
  const [edit, setEdit] = useRemembered<{ text: string; was: string } | null>(key, null);
  const saving = useAction();
  const [id, hintId] = [useId(), useId()];
  const field = useRef<HTMLTextAreaElement>(null);
  const isStale = edit !== null && edit.was !== saved && !saving.busy;

  function leaveEdit() {
    setEdit(null);
    field.current?.focus();
  }

  async function save() {
    await call("instructions.save", { to: cone.id, text: edit?.text ?? saved, was: saved });
    leaveEdit();
    return "Saved. They apply from the next request.";
  }

  return (
    <Form onSubmit={() => saving.run(save)} className="gap-2!">
      <label htmlFor={id} className="font-medium text-sm">
        Standing instructions
      </label>
      <p id={hintId} className="-mt-1.5 text-muted text-sm">
        In every request of this cone, up to {MAX_INSTRUCTIONS_CHARS.toLocaleString("en")} characters. They guide it,
        and grant it nothing.
      </p>
      <textarea
        id={id}
        ref={field}
        aria-describedby={hintId}
        placeholder="Use British spelling. Run the tests before you say that something works."
        value={edit?.text ?? saved.trimEnd()}
        onChange={(event) => {
          saving.forget();
          setEdit({ text: event.target.value, was: edit?.was ?? saved });
        }}
        className={`${GROWING_CONTROL} max-h-[40vh] min-h-28 shrink-0`}
      />
      {isStale && <ProblemLine text="They have changed since you began this edit." />}
      <OutcomeLine outcome={saving.outcome} />
      {edit && (
        <div className="flex justify-end gap-2">
          <Button onClick={leaveEdit}>Discard edits</Button>
          <Button type="submit" look="primary">
            {isStale ? "Replace them" : "Save"}
          </Button>
        </div>
      )}
    </Form>
  );
}

function History({ refinements }: { refinements: Refinement[] }) {
  const titleId = useId();
  return (
    <section aria-labelledby={titleId}>
      <h3 id={titleId} className="font-medium text-sm">
        Refinements
      </h3>
      <p className="mt-0.5 text-muted text-sm">
        {refinements.length > 0
          ? "What this cone changed in its instructions, notes and skills, with your yes."
          : "None yet. Send /refine, and the cone proposes what to learn from its conversation."}
      </p>
      <ul className="mt-2 divide-y empty:hidden">
        {refinements.map((refinement) => (
          <HistoryRow key={refinement.id} refinement={refinement} />
        ))}
      </ul>
    </section>
  );
}

function HistoryRow({
  refinement: { id, cone, summary, parts, acceptedAt, rolledBackAt },
}: {
  refinement: Refinement;
}) {
  const [open, setOpen] = useState(false);
  const rolling = useAction();
  const toggle = useRef<HTMLButtonElement>(null);

  async function rollBack() {
    await call("refinements.rollBack", { id });
    toggle.current?.focus();
  }

  return (
    <li className="flex flex-col gap-2 py-2">
      <div className="flex items-center gap-3">
        <button
          ref={toggle}
          type="button"
          aria-expanded={open}
          className="flex min-w-0 flex-1 gap-1.5 rounded-sm text-left text-sm"
          onClick={() => setOpen(!open)}
        >
          <ChevronRight className={`mt-0.75 size-3.5 text-faint transition-transform ${open ? "rotate-90" : ""}`} />
          <span className="wrap-anywhere min-w-0">
            <span className={rolledBackAt === null ? "" : "text-muted line-through"}>{revealedLine(summary)}</span>
            <span className="block text-faint text-xs">
              Accepted {dayOf(acceptedAt)}
              {rolledBackAt !== null && ` · rolled back ${dayOf(rolledBackAt)}`}
            </span>
          </span>
        </button>
        {rolledBackAt === null && (
          <Button size="small" onClick={() => rolling.run(rollBack)}>
            <Undo2 className="size-3.5" /> Roll back
          </Button>
        )}
      </div>
      <OutcomeLine outcome={rolling.outcome} />
      {open && <RefinedParts cone={cone} parts={parts} />}
    </li>
  );
}
