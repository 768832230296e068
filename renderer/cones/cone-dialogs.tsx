import { type ReactNode, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { MAX_NAME_CHARS } from "../../app/contract/limits.ts";
import { forgetDraft } from "../composer/drafts.ts";
import { FolderField } from "../folders/folder-field.tsx";
import { call } from "../host/connection.ts";
import { coneOnScreen, useHost } from "../host/host-store.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form, OutcomeLine, useAction } from "../ui/form.tsx";

export function NewConeDialog() {
  const [name, setName] = useState("");
  const [folder, setFolder] = useState(useHost((host) => coneOnScreen(host)?.folder ?? host.userHome));

  async function create() {
    const cone = await call("cones.create", { name, folder });
    await call("cones.use", { to: cone.id });
  }

  return (
    <ConeDialog
      title="New cone"
      description="A cone is an agent with its own folder and conversation. Several can work at once."
      verb="Create cone"
      action={create}
    >
      <Field
        label="Name"
        placeholder="Website, Taxes, Thesis…"
        maxLength={MAX_NAME_CHARS}
        value={name}
        onChange={setName}
      />
      <FolderField folder={folder} onChoose={setFolder} />
    </ConeDialog>
  );
}

export function RenameConeDialog({ cone }: { cone: Agent }) {
  const [name, setName] = useState(cone.name);
  return (
    <ConeDialog title="Rename cone" verb="Rename" action={() => call("cones.rename", { to: cone.id, name })}>
      <NameField name={name} onChange={setName} />
    </ConeDialog>
  );
}

export function NameField({ name, onChange }: { name: string; onChange(name: string): void }) {
  return (
    <Field
      label="Name"
      maxLength={MAX_NAME_CHARS}
      value={name}
      onChange={onChange}
      onFocus={(event) => event.target.select()}
    />
  );
}

export function DeleteConeDialog({ cone }: { cone: Agent }) {
  return (
    <ConeDialog
      danger
      title={`Delete ${cone.name}?`}
      description="Its conversation is deleted for good. The files in its folder stay as they are."
      verb="Delete cone"
      action={() => call("cones.delete", { to: cone.id }).then(() => forgetDraft(cone))}
    />
  );
}

interface ConeDialogProps {
  title: string;
  description?: string;
  verb: string;
  danger?: boolean;
  action(): Promise<unknown>;
  children?: ReactNode;
}

export function ConeDialog({ title, description, verb, danger, action, children }: ConeDialogProps) {
  const { outcome, run } = useAction();
  return (
    <Dialog title={title} description={description} onClose={closeOverlay}>
      <Form onSubmit={() => run(() => action().then(closeOverlay))} className="mt-4">
        {children}
        <OutcomeLine outcome={outcome} />
        <DialogActions>
          <Button type="submit" look={danger ? "danger" : "primary"}>
            {verb}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
