import { useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { MAX_NAME_CHARS } from "../../app/contract/limits.ts";
import { forgetDraft } from "../composer/drafts.ts";
import { FolderField } from "../folders/folder-field.tsx";
import { call } from "../host/connection.ts";
import { coneOnScreen, useHost } from "../host/host-store.ts";
import { ActionDialog } from "../shell/action-dialog.tsx";
import { Field } from "../ui/field.tsx";

export function NewConeDialog() {
  const [name, setName] = useState("");
  const [folder, setFolder] = useState(useHost((host) => coneOnScreen(host)?.folder ?? host.userHome));

  async function create() {
    const cone = await call("cones.create", { name, folder });
    await call("cones.use", { to: cone.id });
  }

  return (
    <ActionDialog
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
    </ActionDialog>
  );
}

export function RenameConeDialog({ cone }: { cone: Agent }) {
  const [name, setName] = useState(cone.name);
  return (
    <ActionDialog title="Rename cone" verb="Rename" action={() => call("cones.rename", { to: cone.id, name })}>
      <NameField name={name} onChange={setName} />
    </ActionDialog>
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
    <ActionDialog
      danger
      title={`Delete ${cone.name}?`}
      description="Its conversation is deleted for good. The files in its folder stay as they are."
      verb="Delete cone"
      action={() => call("cones.delete", { to: cone.id }).then(() => forgetDraft(cone))}
    />
  );
}
