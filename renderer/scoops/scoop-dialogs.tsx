import { useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import { droppingSilences } from "../../app/contract/sprinkles.ts";
import { NameField } from "../cones/cone-dialogs.tsx";
import { call } from "../host/connection.ts";
import { ActionDialog } from "../shell/action-dialog.tsx";
import { useOpenSprinkleOf } from "../sprinkles/sprinkle-store.ts";

export function RenameScoopDialog({ scoop }: { scoop: Agent }) {
  const [name, setName] = useState(scoop.name);
  return (
    <ActionDialog
      title="Rename scoop"
      description={`Agents and commands go on calling it “${scoop.scoop?.handle}”.`}
      verb="Rename"
      action={() => call("scoops.rename", { to: scoop.id, name })}
    >
      <NameField name={name} onChange={setName} />
    </ActionDialog>
  );
}

export function DropScoopDialog({ scoop }: { scoop: Agent }) {
  const sprinkle = useOpenSprinkleOf(scoop.id);
  const why = sprinkle === undefined ? "It is still working." : droppingSilences(scoop.name, [sprinkle]);
  return (
    <ActionDialog
      danger
      title={`Drop ${numberedName(scoop)}?`}
      description={`${why} Dropping ends its run and its commands. Its conversation and its folder stay.`}
      verb="Drop scoop"
      action={() => call("scoops.drop", { to: scoop.id, confirmed: sprinkle !== undefined })}
    />
  );
}
