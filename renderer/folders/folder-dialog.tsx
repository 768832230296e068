import { CornerLeftUp, Folder, type LucideIcon } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { VList } from "virtua";
import type { FolderListing } from "../../app/contract/calls.ts";
import { call } from "../host/connection.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form, OutcomeLine, useAction } from "../ui/form.tsx";

interface FolderDialogProps {
  from: string;
  onChoose(folder: string): void;
  onClose(): void;
}

export function FolderDialog({ from, onChoose, onClose }: FolderDialogProps) {
  const [typed, setTyped] = useState(from);
  const [listing, setListing] = useState<FolderListing | null>(null);
  const opening = useAction();
  const choosing = useAction();
  const list = useRef<HTMLFieldSetElement>(null);

  function open(path: string) {
    const typedBefore = typed;
    choosing.forget();
    void opening.run(async () => {
      const found = await call("folders.list", { path: path.trim() || "~" });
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
    onChoose(found.path);
    onClose();
  }

  const openFirst = useEffectEvent(() => open(from));
  useEffect(() => openFirst(), []);

  return (
    <Dialog title="Choose a folder" onClose={onClose}>
      <Form onSubmit={() => open(typed)} className="mt-4">
        <Field label="Path" hint="Type a path and press Enter, or browse below." value={typed} onChange={setTyped} />
        <fieldset
          ref={list}
          tabIndex={-1}
          aria-label="Folders"
          className="well flex h-64 min-w-0 flex-col p-1 outline-none"
        >
          {listing?.parent && (
            <Row icon={CornerLeftUp} name="Up one folder" onClick={() => enter(listing.parent ?? from)} />
          )}
          {listing?.folders.length === 0 && <p className="m-auto text-faint text-sm">No folders in here.</p>}
          {listing && listing.folders.length > 0 && (
            <VList key={listing.path} data={listing.folders} className="min-h-0 flex-1">
              {(name) => <Row key={name} icon={Folder} name={name} onClick={() => enter(`${listing.path}/${name}`)} />}
            </VList>
          )}
        </fieldset>
        <OutcomeLine outcome={choosing.outcome ?? opening.outcome} />
        <DialogActions>
          <Button look="primary" onClick={() => choosing.run(choose)}>
            Choose this folder
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function Row({ icon: Icon, name, onClick }: { icon: LucideIcon; name: string; onClick(): void }) {
  return (
    <button type="button" className="choice w-full shrink-0 hover:bg-hover focus-visible:bg-selected" onClick={onClick}>
      <Icon className="text-faint" />
      <span className="truncate">{name}</span>
    </button>
  );
}
