import { TriangleAlert } from "lucide-react";
import { useRef, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { MAX_NAME_CHARS } from "../../app/contract/limits.ts";
import { Tray } from "../attachments/tray.tsx";
import { cancelUpload, uploadsOf } from "../attachments/uploading.ts";
import { forgetDraft, useDraft } from "../composer/drafts.ts";
import { call } from "../host/connection.ts";
import { useModels } from "../models/model-store.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form, ProblemLine } from "../ui/form.tsx";
import { TextArea } from "../ui/text-area.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { FolderList } from "./folder-list.tsx";
import { spawnScoop, type Wishes } from "./scoop-actions.ts";

export interface NewScoop {
  cone: Agent;
  /** What was asked for last time, why the host refused it, and whose draft has its files. */
  refused?: { wishes: Wishes; cause: string; standIn: Agent };
}

export function NewScoopDialog({ cone, refused }: NewScoop) {
  const [wishes, setWishes] = useState<Wishes>(refused?.wishes ?? { name: "" });
  const wish = (change: Partial<Wishes>) => setWishes({ ...wishes, ...change });
  const { value, error } = useLoaded(() => call("scoops.roles", { to: cone.id }));
  const models = useModels((store) => store.models);
  const role = value?.roles.find(({ name }) => name === wishes.role);
  const usualName = wishes.role ?? "Scoop";

  const started = useRef(false);

  function start() {
    started.current = true;
    closeOverlay();
    void spawnScoop(cone, { ...wishes, name: wishes.name.trim() || usualName }, refused?.standIn);
  }

  function cancel() {
    if (refused) {
      uploadsOf(refused.standIn).forEach(cancelUpload);
      forgetDraft(refused.standIn);
    }
    closeOverlay();
  }

  return (
    <Dialog
      title="New scoop"
      description={`It works beside ${cone.name}, in a chat of its own.`}
      returnsFocus={() => !started.current}
      onClose={cancel}
    >
      <Form onSubmit={start} className="mt-4">
        <Field
          label="Name"
          placeholder={usualName}
          maxLength={MAX_NAME_CHARS}
          value={wishes.name}
          onChange={(name) => wish({ name })}
        />
        <div className="grid grid-cols-2 gap-x-3 gap-y-1.5">
          <Choice label="Role" usual="None" value={wishes.role} onChoose={(role) => wish({ role })}>
            {value?.roles.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Choice>
          <Choice label="Model" usual="Inherited" value={wishes.model} onChoose={(model) => wish({ model })}>
            {models.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </Choice>
          {role && <p className="wrap-anywhere col-span-2 line-clamp-3 text-faint text-xs">{role.description}</p>}
          {[...(value?.problems ?? []), ...(error ? [error] : [])].map((problem) => (
            <p key={problem} className="wrap-anywhere col-span-2 flex gap-1.5 text-warning text-xs">
              <TriangleAlert className="mt-0.5 size-3.5" />
              {problem}
            </p>
          ))}
        </div>
        <TextArea
          label="Prompt"
          placeholder="What should it do? You can also tell it later."
          value={wishes.prompt ?? ""}
          onChange={(prompt) => wish({ prompt })}
        />
        {refused && <PromptFiles standIn={refused.standIn} />}
        <FolderList
          label="May read"
          usual="The cone’s folder"
          from={cone.folder}
          folders={wishes.visiblePaths}
          onChange={(visiblePaths) => wish({ visiblePaths })}
        />
        <FolderList
          label="May write"
          usual={role ? "What its role allows" : "Its own folder and shared/"}
          from={cone.folder}
          folders={wishes.writablePaths}
          onChange={(writablePaths) => wish({ writablePaths })}
        />
        <ProblemLine text={refused?.cause} />
        <DialogActions>
          <Button type="submit" look="primary">
            Start scoop
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function PromptFiles({ standIn }: { standIn: Agent }) {
  const { enclosures, sending } = useDraft(standIn);
  return (
    <div className="-mx-3 -mt-5 empty:hidden">
      <Tray agent={standIn} enclosures={enclosures} sending={sending} />
    </div>
  );
}
