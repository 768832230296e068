import { Plus } from "lucide-react";
import { type ReactNode, useId } from "react";
import { type LickList, TRIGGER_NOUNS, type TriggerKind } from "../../app/contract/licks.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { useScreenAction } from "../actions/use-screen-action.ts";
import { withTilde } from "../folders/paths.ts";
import { useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { EmptyList } from "../ui/section.tsx";
import { Tag } from "../ui/tag.tsx";
import { moment } from "./moment.ts";
import { scheduleInWords } from "./schedule-words.ts";
import type { Draft } from "./trigger-form.tsx";
import { TriggerItem } from "./trigger-item.tsx";

const SECTIONS = {
  cron: { heading: "Schedules", empty: "Wake a cone at set times: a morning brief, a nightly check." },
  fswatch: { heading: "Watches", empty: "Wake a cone when files in a folder change." },
  webhook: { heading: "Webhooks", empty: "Give another program an address that wakes a cone." },
};

type OnEdit = (draft: Draft) => void;

export function TriggerLists({ list: { cron, watches, webhooks }, onEdit }: { list: LickList; onEdit: OnEdit }) {
  const userHome = useHost((host) => host.userHome);
  return (
    <>
      <Section kind="cron" onEdit={onEdit}>
        {cron.map((job) => (
          <TriggerItem key={job.name} kind="cron" saved={job} onEdit={onEdit}>
            <span title={job.schedule}>
              {scheduleInWords(job.schedule) ?? job.schedule}
              {job.next && <span className="text-faint"> · next {moment(Date.parse(job.next))}</span>}
            </span>
          </TriggerItem>
        ))}
      </Section>
      <Section kind="fswatch" onEdit={onEdit}>
        {watches.map((watch) => (
          <TriggerItem key={watch.name} kind="fswatch" saved={watch} onEdit={onEdit}>
            <span className="wrap-anywhere font-mono text-xs/5 [font-variant-ligatures:none]">
              {revealedLine(withTilde(watch.path, userHome))}
              {watch.glob !== "**" && <span className="text-faint"> {watch.glob}</span>}
            </span>
          </TriggerItem>
        ))}
      </Section>
      <Section kind="webhook" onEdit={onEdit}>
        {webhooks.map((hook) => (
          <TriggerItem key={hook.name} kind="webhook" saved={hook} onEdit={onEdit}>
            {/* Its last part is the key to it, and screens get shared. */}
            <span data-private={hook.url ? "" : undefined} className="truncate font-mono text-xs">
              {hook.url?.replace(/[^/]+$/, "…") ?? "Not listening"}
            </span>
            {hook.url && <CopyButton label={`Copy the URL of ${hook.name}`} text={hook.url} />}
            {hook.signed && <Tag>Signed</Tag>}
          </TriggerItem>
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
