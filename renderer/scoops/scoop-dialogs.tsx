import { useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { ConeDialog, NameField } from "../cones/cone-dialogs.tsx";
import { call } from "../host/connection.ts";

export function RenameScoopDialog({ scoop }: { scoop: Agent }) {
  const [name, setName] = useState(scoop.name);
  return (
    <ConeDialog
      title="Rename scoop"
      description={`Its handle stays ${scoop.scoop?.handle}.`}
      verb="Rename"
      action={() => call("scoops.rename", { to: scoop.id, name })}
    >
      <NameField name={name} onChange={setName} />
    </ConeDialog>
  );
}

export function DropScoopDialog({ scoop }: { scoop: Agent }) {
  return (
    <ConeDialog
      danger
      title={`Drop ${scoop.name}?`}
      description="It is still working. Its run and its commands end; its conversation and its folder stay."
      verb="Drop scoop"
      action={() => call("scoops.drop", { to: scoop.id })}
    />
  );
}
