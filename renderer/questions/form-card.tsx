import { ClipboardList } from "lucide-react";
import { useRef, useState } from "react";
import { type FieldValue, type Form, type FormField, type FormValues, valueIn } from "../../app/contract/asking.ts";
import { readForm } from "../../app/contract/form-values.ts";
import type { Pending } from "../../app/contract/pending.ts";
import { focusComposer } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { OutcomeLine, useAction } from "../ui/form.tsx";
import { useAnswerDraft } from "./answer-drafts.ts";
import { AskingFrame } from "./asking-frame.tsx";
import { FormFieldView } from "./form-field.tsx";

export function FormCard({ pending, form: { summary, fields } }: { pending: Pending; form: Form }) {
  const [typed, setTyped] = useAnswerDraft<FormValues>(pending, "values", {});
  const [tried, setTried] = useState(false);
  const folder = useHost((host) => host.agents.find(({ id }) => id === pending.agent)?.folder ?? host.userHome);
  const sending = useAction();
  const list = useRef<HTMLDivElement>(null);
  const { problems } = readForm(fields, typed);

  function change({ name }: FormField, value: FieldValue) {
    sending.forget();
    setTyped({ ...typed, [name]: value });
  }

  function submit() {
    setTried(true);
    const first = fields.findIndex(({ name }) => problems.has(name));
    if (first >= 0) return list.current?.children[first]?.querySelector<HTMLElement>("input, textarea")?.focus();
    // Only the host knows whether a file is there, so its refusal belongs on the card.
    void sending.run(async () => {
      await call("pending.settle", { id: pending.id, allowed: true, values: typed });
      focusComposer();
    });
  }

  return (
    <AskingFrame
      pending={pending}
      icon={ClipboardList}
      title={summary}
      submit="Submit"
      refuse="Cancel"
      ready
      onSubmit={submit}
    >
      <div ref={list} className="flex flex-col gap-3.5 pb-1">
        {fields.map((field) => (
          <FormFieldView
            key={field.name}
            field={field}
            value={valueIn(typed, field) ?? field.default}
            problem={tried ? problems.get(field.name) : undefined}
            folder={folder}
            onChange={(value) => change(field, value)}
          />
        ))}
      </div>
      <OutcomeLine outcome={sending.outcome} />
    </AskingFrame>
  );
}
