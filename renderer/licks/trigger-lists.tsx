import { Ellipsis, Pause as PauseIcon, Pencil, Play, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { type LickList, type Pause, TRIGGER_NOUNS, type TriggerKind } from "../../app/contract/licks.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { useScreenAction } from "../actions/use-screen-action.ts";
import { withTilde } from "../folders/paths.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { useAgentName } from "../scoops/use-agent-name.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { EmptyList } from "../ui/section.tsx";
import { Tag } from "../ui/tag.tsx";
import { attempt, showToast } from "../ui/toasts.tsx";
import { iconOf } from "./channels.ts";
import { moment } from "./moment.ts";
import { scheduleInWords } from "./schedule-words.ts";
import type { Draft, Saved } from "./trigger-form.tsx";

const SECTIONS = {
  cron: { heading: "Schedules", empty: "Wake a cone at set times: a morning brief, a nightly check." },
  fswatch: { heading: "Watches", empty: "Wake a cone when files in a folder change." },
  webhook: { heading: "Webhooks", empty: "Give another program an address that wakes a cone." },
};

const PAUSES: Record<Pause, string> = {
  user: "Paused",
  stop: "Paused by Stop",
  loop: "Paused: it kept waking itself",
  unapproved: "Waits for your yes",
};

type OnEdit = (draft: Draft) => void;

export function TriggerLists({ list: { cron, watches, webhooks }, onEdit }: { list: LickList; onEdit: OnEdit }) {
  const userHome = useHost((host) => host.userHome);
  return (
    <>
      <Section kind="cron" onEdit={onEdit}>
        {cron.map((job) => (
          <Item key={job.name} kind="cron" saved={job} onEdit={onEdit}>
            <span title={job.schedule}>
              {scheduleInWords(job.schedule) ?? job.schedule}
              {job.next && <span className="text-faint"> · next {moment(Date.parse(job.next))}</span>}
            </span>
          </Item>
        ))}
      </Section>
      <Section kind="fswatch" onEdit={onEdit}>
        {watches.map((watch) => (
          <Item key={watch.name} kind="fswatch" saved={watch} onEdit={onEdit}>
            <span className="wrap-anywhere font-mono text-xs/5 [font-variant-ligatures:none]">
              {revealedLine(withTilde(watch.path, userHome))}
              {watch.glob !== "**" && <span className="text-faint"> {watch.glob}</span>}
            </span>
          </Item>
        ))}
      </Section>
      <Section kind="webhook" onEdit={onEdit}>
        {webhooks.map((hook) => (
          <Item key={hook.name} kind="webhook" saved={hook} onEdit={onEdit}>
            {/* Its last part is the key to it, and screens get shared. */}
            <span data-private={hook.url ? "" : undefined} className="truncate font-mono text-xs">
              {hook.url?.replace(/[^/]+$/, "…") ?? "Not listening"}
            </span>
            {hook.url && <CopyButton label={`Copy the URL of ${hook.name}`} text={hook.url} />}
            {hook.signed && <Tag>Signed</Tag>}
          </Item>
        ))}
      </Section>
    </>
  );
}

function Section({ kind, onEdit, children }: { kind: TriggerKind; onEdit: OnEdit; children: ReactNode[] }) {
  const headingId = useId();
  const { heading, empty } = SECTIONS[kind];
  const noun = TRIGGER_NOUNS[kind];
  const add = useScreenAction({ name: `new ${noun}`, description: `New ${noun}`, run: () => onEdit({ kind }) });
  return (
    <section aria-labelledby={headingId} className="flex flex-col gap-2">
      <div className="flex items-center justify-between">
        <h3 id={headingId} className="font-semibold">
          {heading}
        </h3>
        <Button size="small" ref={add.ref} onClick={() => add.run()}>
          <Plus className="size-3.5" /> New {noun}
        </Button>
      </div>
      {children.length > 0 ? (
        <ul className="divide-y rounded-lg border bg-canvas">{children}</ul>
      ) : (
        <EmptyList>{empty}</EmptyList>
      )}
    </section>
  );
}

function Item({
  kind,
  saved,
  onEdit,
  children,
}: {
  kind: TriggerKind;
  saved: Saved;
  onEdit: OnEdit;
  children: ReactNode;
}) {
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
