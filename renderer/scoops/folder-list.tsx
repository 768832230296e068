import { X } from "lucide-react";
import { FolderButton } from "../folders/folder-button.tsx";
import { folderName } from "../folders/paths.ts";
import { IconButton } from "../ui/button.tsx";

interface FolderListProps {
  label: string;
  /** What holds while no folder is chosen. */
  usual: string;
  from: string;
  folders: string[] | undefined;
  onChange(folders: string[] | undefined): void;
}

export function FolderList({ label, usual, from, folders = [], onChange }: FolderListProps) {
  const set = (chosen: string[]) => onChange(chosen.length > 0 ? [...new Set(chosen)] : undefined);
  return (
    <fieldset aria-label={label} className="-my-1 flex min-w-0 items-center gap-2 text-sm">
      <span className="w-18 shrink-0 font-medium">{label}</span>
      <div className="flex min-w-0 flex-1 flex-wrap gap-1">
        {folders.length === 0 && <span className="text-muted">{usual}</span>}
        {folders.map((folder) => (
          <span key={folder} title={folder} className="flex min-w-0 items-center rounded-md border bg-sunken pl-2">
            <span className="truncate">{folderName(folder)}</span>
            <IconButton
              size="small-icon"
              icon={X}
              label={`Remove ${folderName(folder)}`}
              onClick={() => set(folders.filter((other) => other !== folder))}
            />
          </span>
        ))}
      </div>
      <FolderButton size="small" from={from} onChoose={(folder) => set([...folders, folder])}>
        {folders.length > 0 ? "Add…" : "Choose…"}
      </FolderButton>
    </fieldset>
  );
}
