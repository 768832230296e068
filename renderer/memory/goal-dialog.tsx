import { useState } from "react";
import { useChat } from "../chat/chat-store.ts";
import { call } from "../host/connection.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Form, OutcomeLine, useAction } from "../ui/form.tsx";
import { TextArea } from "../ui/text-area.tsx";

/** For the agent that was on screen when it opened. */
export function GoalDialog() {
  const [{ agent, chat }] = useState(useChat.getState);
  const [text, setText] = useState(chat?.agenda.goal ?? "");
  const { outcome, run } = useAction();
  const save = (goal: string) => run(() => call("agenda.setGoal", { to: agent ?? undefined, goal }).then(closeOverlay));

  return (
    <Dialog
      title="Goal"
      description="The model keeps it in view, however long the work goes on."
      onClose={closeOverlay}
    >
      <Form className="mt-4" onSubmit={() => save(text)}>
        <TextArea
          label="What is this work for?"
          placeholder="Ship the new checkout, with every test passing"
          value={text}
          onChange={setText}
        />
        <OutcomeLine outcome={outcome} />
        <div className="flex items-end">
          {chat?.agenda.goal && (
            <Button look="quiet" className="-ml-3" onClick={() => save("")}>
              Clear the goal
            </Button>
          )}
          <span className="flex-1" />
          <DialogActions>
            <Button look="primary" type="submit">
              Save
            </Button>
          </DialogActions>
        </div>
      </Form>
    </Dialog>
  );
}
