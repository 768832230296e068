import { type ComponentProps, useState } from "react";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { deferred } from "../ui/deferred.tsx";
import { attempt } from "../ui/toasts.tsx";

const FolderDialog = deferred(async () => (await import("./folder-dialog.tsx")).FolderDialog);

interface FolderButtonProps extends ComponentProps<typeof Button> {
  from: string;
  onChoose(folder: string): void;
}

/** Opens the system's folder dialog where there is one, and our own elsewhere. */
export function FolderButton({ from, onChoose, ...props }: FolderButtonProps) {
  const canPickFolder = useHost((host) => host.canPickFolder);
  const [browsing, setBrowsing] = useState(false);

  async function pick() {
    const folder = await attempt(call("folders.pick", { from }));
    if (folder) onChoose(folder);
  }

  return (
    <>
      <Button aria-haspopup="dialog" onClick={canPickFolder ? pick : () => setBrowsing(true)} {...props} />
      {browsing && <FolderDialog from={from} onChoose={onChoose} onClose={() => setBrowsing(false)} />}
    </>
  );
}
