import { useState } from "react";
import { ALWAYS_TAG, type Memory } from "../../app/contract/memory.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { Field } from "../ui/field.tsx";
import { Form, OutcomeLine, useAction } from "../ui/form.tsx";
import { TextArea } from "../ui/text-area.tsx";

/** Without a `memory`, it writes a new one. */
export function NoteForm({ memory, onDone }: { memory?: Memory; onDone(): void }) {
  const agents = useHost((host) => host.agents);
  const [text, setText] = useState(memory?.text ?? "");
  const [tags, setTags] = useState(memory?.tags.join(" ") ?? "");
  const [cone, setCone] = useState(memory?.cone ?? undefined);
  const { outcome, run, forget } = useAction();
  const save = () => call("memories.save", { id: memory?.id, text, tags: tags.split(/[\s,]+/), cone: cone ?? null });

  return (
    <Form className="gap-3! p-3.5" onSubmit={() => run(() => save().then(onDone))}>
      <TextArea autoFocus label="Note" value={text} onInput={forget} onChange={setText} />
      <div className="grid wide:grid-cols-2 gap-3">
        <Field label="Tags" hint={`“${ALWAYS_TAG}” gives it on any topic.`} value={tags} onChange={setTags} />
        <Choice label="For" usual="All cones" value={cone} onChoose={setCone}>
          {agents
            .filter(({ scoop }) => !scoop)
            .map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
        </Choice>
      </div>
      <OutcomeLine outcome={outcome} />
      <div className="flex justify-end gap-2">
        <Button onClick={onDone}>Cancel</Button>
        <Button look="primary" type="submit">
          Save
        </Button>
      </div>
    </Form>
  );
}
