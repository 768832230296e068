import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Form, OutcomeLine, useAction } from "../ui/form.tsx";
import { closeOverlay } from "./view-store.ts";

interface ActionDialogProps {
  title: string;
  description?: string;
  verb: string;
  danger?: boolean;
  action(): Promise<unknown>;
  children?: ReactNode;
}

/** An overlay that does one thing, and closes once it is done. */
export function ActionDialog({ title, description, verb, danger, action, children }: ActionDialogProps) {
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
