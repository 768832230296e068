import { Folder } from "lucide-react";
import { useHost } from "../host/host-store.ts";
import { FolderButton } from "./folder-button.tsx";
import { folderName, withTilde } from "./paths.ts";

/** The chosen folder, and the way to choose another. */
export function FolderField({ folder, onChoose }: { folder: string; onChoose(folder: string): void }) {
  const userHome = useHost((host) => host.userHome);
  return (
    <div className="flex items-center gap-3 rounded-lg border bg-sunken p-3">
      <Folder className="size-5 fill-waffle/50 text-muted" />
      <div className="min-w-0 flex-1" title={folder}>
        <p className="truncate font-medium text-sm">{folderName(folder)}</p>
        <p className="truncate text-faint text-xs">{withTilde(folder, userHome)}</p>
      </div>
      <FolderButton size="small" from={folder} onChoose={onChoose}>
        Change folder…
      </FolderButton>
    </div>
  );
}
