import { Ellipsis, Pause as PauseIcon, Pencil, Play, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Pause, TRIGGER_NOUNS, type TriggerKind } from "../../app/contract/licks.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { useScreenAction } from "../actions/use-screen-action.ts";
import { call } from "../host/connection.ts";
import { useAgentName } from "../scoops/use-agent-name.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Tag } from "../ui/tag.tsx";
import { attempt, showToast } from "../ui/toasts.tsx";
import { iconOf } from "./channels.ts";
import type { Draft, Saved } from "./trigger-form.tsx";

const PAUSES: Record<Pause, string> = {
  user: "Paused",
  stop: "Paused by Stop",
  loop: "Paused: it kept waking itself",
  unapproved: "Waits for your yes",
};

interface TriggerItemProps {
  kind: TriggerKind;
  saved: Saved;
  onEdit(draft: Draft): void;
  /** When or where it fires. */
  children: ReactNode;
}

export function TriggerItem({ kind, saved, onEdit, children }: TriggerItemProps) {
  const { name, paused, message } = saved;
  const key = { name: `${kind}:${name}` };
  const agentName = useAgentName(saved.agent) ?? saved.target;
  const [removing, setRemoving] = useState(false);
  const Icon = iconOf(kind);
  const named = (verb: string) => ({
    name: `${verb.toLowerCase()} ${TRIGGER_NOUNS[kind]} ${name}`,
    description: `${verb} ${name}`,
  });
  const pause = useScreenAction({ ...named("Pause"), run: (_, call) => call("licks.pause", key) });
  const edit = useScreenAction({ ...named("Edit"), run: () => onEdit({ kind, saved }) });
  const askToRemove = useScreenAction({ ...named("Delete"), run: () => setRemoving(true) });
  const remove = useScreenAction({
    name: "confirm",
    description: `Delete ${name} for good`,
    run: (_, call) => call("licks.remove", key),
  });

  async function fire() {
    if (await attempt(call("licks.fire", key))) showToast({ text: `Fired ${name} at ${agentName}.` });
  }

  return (
    <li ref={edit.ref} aria-label={name} className="flex flex-wrap items-start gap-x-3 gap-y-1.5 py-2.5 pr-2 pl-3.5">
      <Icon className={`mt-0.75 ${paused ? "text-faint" : "text-accent"}`} />
      <div className="min-w-44 flex-1 text-sm">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="wrap-anywhere font-medium">{name}</span>
          <span className="truncate text-faint">wakes {agentName}</span>
          {paused && <Tag tone={paused === "user" ? "plain" : "warn"}>{PAUSES[paused]}</Tag>}
        </p>
        <p className="flex items-center gap-1 text-muted">{children}</p>
        {message && (
          <p className={`text-faint ${paused === "unapproved" ? "wrap-anywhere" : "truncate"}`}>
            {revealedLine(message)}
          </p>
        )}
      </div>
      <div className="ml-auto flex items-center gap-0.5">
        {paused === "unapproved" ? (
          <Button size="small" look="primary" onClick={() => attempt(call("licks.resume", key))}>
            Allow
          </Button>
        ) : (
          <>
            <Button size="small" look="quiet" onClick={fire}>
              Fire now
            </Button>
            <IconButton
              icon={paused ? Play : PauseIcon}
              label={`${paused ? "Resume" : "Pause"} ${name}`}
              ref={paused ? undefined : pause.ref}
              onClick={() => attempt<unknown>(paused ? call("licks.resume", key) : pause.run())}
            />
          </>
        )}
        <Menu
          trigger={
            <Button ref={askToRemove.ref} look="quiet" size="icon" aria-label={`Actions for ${name}`}>
              <Ellipsis />
            </Button>
          }
        >
          <MenuItem icon={Pencil} label="Edit…" onClick={() => edit.run()} />
          <MenuItem icon={Trash2} label="Delete…" danger onClick={() => askToRemove.run()} />
        </Menu>
      </div>
      {removing && (
        <Dialog
          title={`Delete ${name}?`}
          description={`It is removed from licks/${kind === "webhook" ? ", and its URL stops working for good" : ""}. Its events stay in the log.`}
          onClose={() => setRemoving(false)}
        >
          <div className="mt-4">
            <DialogActions>
              <Button look="danger" ref={remove.ref} onClick={() => attempt(remove.run())}>
                Delete
              </Button>
            </DialogActions>
          </div>
        </Dialog>
      )}
    </li>
  );
}
