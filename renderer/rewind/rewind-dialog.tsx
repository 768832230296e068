import { useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { isEmpty, outline } from "../../app/contract/enclosures.ts";
import type { RewindPreview } from "../../app/contract/rewind.ts";
import { useChat } from "../chat/chat-store.ts";
import { addToDraft, focusComposer } from "../composer/drafts.ts";
import { sendBesideDraft } from "../composer/outgoing.ts";
import { stopAgent } from "../composer/stop.ts";
import { call } from "../host/connection.ts";
import { agentOnScreen, useHost } from "../host/host-store.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Form, OutcomeLine, ProblemLine, useAction } from "../ui/form.tsx";
import { submits } from "../ui/keys.tsx";
import { GROWING_CONTROL } from "../ui/text-area.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { counted } from "../ui/wording.ts";
import { isTicked, Preview } from "./preview.tsx";

interface Request {
  entry: number;
  edit: boolean;
}

export function RewindDialog(request: Request) {
  const agent = useHost(agentOnScreen);
  const hasQueue = useChat(({ chat }) => Boolean(chat?.queue.length));
  if (!agent) return null;
  const working = agent.status === "working";
  if (!working && !hasQueue) return <Previewing agent={agent} {...request} />;

  const description = working
    ? "It has to stop before it can be rewound."
    : "Stopping it puts your queued messages back in the composer. Then it can be rewound.";
  return (
    <Dialog
      title={`${agent.name} ${working ? "is still working" : "has messages waiting"}`}
      description={description}
      onClose={closeOverlay}
    >
      <div className="mt-4">
        <DialogActions>
          <Button look="primary" onClick={() => stopAgent(agent)}>
            Stop it
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}

function Previewing({ agent, entry, edit }: Request & { agent: Agent }) {
  const { value: preview, error } = useLoaded(() => call("rewind.preview", { to: agent.id, entry }));
  const title = edit ? "Edit and resend" : preview ? `Rewind ${counted(preview.turns, "turn")}` : "Rewind";
  return (
    <Dialog list unread title={title} onClose={closeOverlay}>
      {preview ? (
        <Choosing agent={agent} entry={entry} edit={edit} preview={preview} />
      ) : (
        <div className="p-5 text-muted text-sm">{error ? <ProblemLine text={error} /> : "Looking at the files…"}</div>
      )}
    </Dialog>
  );
}

function Choosing({ agent, entry, edit, preview }: Request & { agent: Agent; preview: RewindPreview }) {
  const { files, latest, prompt, turns } = preview;
  const [flipped, setFlipped] = useState<ReadonlySet<string>>(new Set());
  const [text, setText] = useState(prompt.text);
  const { busy, outcome, run } = useAction();
  const blocked = busy || (edit && isEmpty({ ...prompt, text }));
  const ticked = files.filter((file) => isTicked(file, flipped)).length;

  async function rewind(keepFiles: boolean) {
    const changed = files.filter(({ key }) => flipped.has(key));
    const keys = (ticks: boolean) => changed.flatMap((file) => (isTicked(file, flipped) === ticks ? file.key : []));
    const choices = { keepFiles, take: keys(true), leave: keys(false) };
    await call("rewind.apply", { to: agent.id, entry, latest, confirmed: true, ...choices });
    closeOverlay();
    if (edit) sendBesideDraft(agent, text, prompt.enclosures);
    else addToDraft(agent, prompt.text, prompt.enclosures);
    // A dialog that closes hands focus back, to a turn that is no longer there.
    requestAnimationFrame(focusComposer);
  }

  const submit = () => blocked || run(() => rewind(false));
  const summary = ticked + preview.more > 0 ? `, and ${counted(ticked + preview.more, "file")} restored` : "";
  return (
    <Form onSubmit={submit} className="min-h-0 gap-0!">
      <div className="flex flex-col gap-4 overflow-y-auto p-5">
        {edit ? (
          <textarea
            // biome-ignore lint/a11y/noAutofocus: it arrives after the dialog has placed its focus
            autoFocus
            aria-label="Your message"
            value={text}
            onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
            onChange={({ target }) => setText(target.value)}
            onKeyDown={(event) => {
              if (!submits(event.nativeEvent)) return;
              event.preventDefault();
              submit();
            }}
            className={`${GROWING_CONTROL} max-h-64 min-h-20 shrink-0 text-base!`}
          />
        ) : (
          !isEmpty(prompt) && (
            <blockquote className="shrink-0 rounded-lg bg-bubble px-3 py-2 text-sm">
              <p className="wrap-anywhere line-clamp-3 whitespace-pre-wrap">{outline(prompt).slice(0, 1000)}</p>
            </blockquote>
          )
        )}
        <p className="text-muted text-sm">
          {turns === 1 ? "This turn is" : `This turn and the ${turns === 2 ? "one" : turns - 1} after it are`} dropped
          {summary}.{" "}
          {edit ? "That cannot be undone once the message is sent." : "You can undo that until the next turn."}
        </p>
        <Preview
          preview={preview}
          flipped={flipped}
          onFlip={(key) => setFlipped(flipped.symmetricDifference(new Set([key])))}
        />
        <OutcomeLine outcome={outcome} />
      </div>
      <div className="border-t px-5 pt-2 pb-3 *:flex-wrap">
        <DialogActions>
          {files.length > 0 && (
            <Button disabled={blocked} onClick={() => run(() => rewind(true))}>
              Conversation only
            </Button>
          )}
          <Button type="submit" look="primary" autoFocus={!edit} disabled={blocked}>
            {edit ? "Rewind and send" : "Rewind"}
          </Button>
        </DialogActions>
      </div>
    </Form>
  );
}
