import { CornerLeftUp, File, Folder } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { VList } from "virtua";
import type { FolderListing } from "../../app/contract/calls.ts";
import { call } from "../host/connection.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form, OutcomeLine, useAction } from "../ui/form.tsx";
import { ListButton } from "../ui/list-button.tsx";

interface FolderDialogProps {
  /** It lists files too, and one of those is chosen. */
  forFile?: true;
  from: string;
  onChoose(path: string): void;
  onClose(): void;
}

export function FolderDialog({ forFile, from, onChoose, onClose }: FolderDialogProps) {
  const [typed, setTyped] = useState(from);
  const [listing, setListing] = useState<FolderListing | null>(null);
  const opening = useAction();
  const choosing = useAction();
  const list = useRef<HTMLFieldSetElement>(null);

  function open(path: string) {
    const typedBefore = typed;
    choosing.forget();
    void opening.run(async () => {
      const found = await call("folders.list", { path: path.trim() || "~", files: forFile });
      setListing(found);
      setTyped((now) => (now === typedBefore ? found.path : now));
    });
  }

  /** The clicked row is about to go, so the focus moves to the list itself. */
  function enter(path: string) {
    list.current?.focus();
    open(path);
  }

  async function choose() {
    opening.forget();
    const found = await call("folders.list", { path: typed.trim() || "~" });
    finish(found.path);
  }

  function finish(path: string) {
    onChoose(path);
    onClose();
  }

  const names = [...(listing?.folders ?? []), ...(listing?.files ?? [])];

  const openFirst = useEffectEvent(() => open(from));
  useEffect(() => openFirst(), []);

  return (
    <Dialog unread title={forFile ? "Choose a file" : "Choose a folder"} onClose={onClose}>
      <Form onSubmit={() => open(typed)} className="mt-4">
        <Field
          label="Path"
          hint="Type a folder’s path and press Enter, or browse below."
          value={typed}
          onChange={setTyped}
        />
        <fieldset
          ref={list}
          tabIndex={-1}
          aria-label={forFile ? "Folders and files" : "Folders"}
          className="well flex h-64 min-w-0 flex-col p-1 outline-none"
        >
          {listing?.parent && (
            <ListButton icon={CornerLeftUp} name="Up one folder" onClick={() => enter(listing.parent ?? from)} />
          )}
          {listing && names.length === 0 && (
            <p className="m-auto text-faint text-sm">No {forFile ? "files" : "folders"} in here.</p>
          )}
          {listing && names.length > 0 && (
            <VList key={listing.path} data={names} className="min-h-0 flex-1">
              {(name, index) => {
                const [icon, take] = index < listing.folders.length ? [Folder, enter] : [File, finish];
                return (
                  <ListButton key={name} icon={icon} name={name} onClick={() => take(`${listing.path}/${name}`)} />
                );
              }}
            </VList>
          )}
        </fieldset>
        <OutcomeLine outcome={choosing.outcome ?? opening.outcome} />
        <DialogActions>
          {!forFile && (
            <Button look="primary" onClick={() => choosing.run(choose)}>
              Choose this folder
            </Button>
          )}
        </DialogActions>
      </Form>
    </Dialog>
  );
}
