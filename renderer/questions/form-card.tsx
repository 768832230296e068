import { ClipboardList } from "lucide-react";
import { useRef, useState } from "react";
import { type FieldValue, type Form, type FormField, type FormValues, valueIn } from "../../app/contract/asking.ts";
import { readForm } from "../../app/contract/form-values.ts";
import type { Pending } from "../../app/contract/pending.ts";
import { useHost } from "../host/host-store.ts";
import { OutcomeLine } from "../ui/form.tsx";
import { useAnswerDraft } from "./answer-drafts.ts";
import { AskingFrame } from "./asking-frame.tsx";
import { FormFieldView } from "./form-field.tsx";
import { useSettling } from "./pending.ts";

export function FormCard({ pending, form: { summary, fields } }: { pending: Pending; form: Form }) {
  const [typed, setTyped] = useAnswerDraft<FormValues>(pending, "values", {});
  const [tried, setTried] = useState(false);
  const folder = useHost((host) => host.agents.find(({ id }) => id === pending.agent)?.folder ?? host.userHome);
  const sending = useSettling(pending);
  const list = useRef<HTMLDivElement>(null);
  const { problems } = readForm(fields, typed);

  function change({ name }: FormField, value: FieldValue) {
    sending.forget();
    setTyped({ ...typed, [name]: value });
  }

  function submit() {
    // Half a date reads as none, and would be left out unnoticed.
    const unfinished = [...(list.current?.querySelectorAll("input") ?? [])].find(({ validity }) => validity.badInput);
    if (unfinished) return void unfinished.reportValidity();
    setTried(true);
    const first = list.current?.children[fields.findIndex(({ name }) => problems.has(name))];
    if (!first) return void sending.send({ allowed: true, values: typed });
    first.scrollIntoView({ block: "nearest" });
    first.querySelector<HTMLElement>("input, textarea")?.focus();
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
      <div ref={list} className="flex flex-col gap-3.5 pb-1 *:scroll-mt-3">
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
