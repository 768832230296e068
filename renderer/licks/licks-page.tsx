import { Tabs } from "@base-ui/react/tabs";
import { useState } from "react";
import { useChanges } from "../host/changes.ts";
import { call } from "../host/connection.ts";
import { useReloaded } from "../host/use-reloaded.ts";
import { ProblemLine } from "../ui/form.tsx";
import { useTabs } from "../ui/use-tabs.ts";
import { PageWithZone } from "../zones/page-with-zone.tsx";
import { EventLog } from "./event-log.tsx";
import { RunningCommands } from "./running-commands.tsx";
import { type Draft, TriggerForm } from "./trigger-form.tsx";
import { TriggerLists } from "./trigger-lists.tsx";

const loadList = () => call("licks.list", {});
const TABS = ["Set up", "Log"];
const GUIDANCE =
  "To set one up: a `new` action, then `fill`, then `submit`. You can change only what wakes you. Secrets, firing, resuming and allowing are the user's.";
const PANEL = "flex min-h-0 flex-1 flex-col gap-6 overflow-y-auto p-5 wide:px-7 -outline-offset-2";

export function LicksPage() {
  const tabs = useTabs(TABS, "Set up");
  return (
    <PageWithZone page="licks" guidance={GUIDANCE}>
      <Tabs.Root {...tabs} className="flex min-h-0 flex-1 flex-col">
        <Tabs.List aria-label="Sections" activateOnFocus className="flex gap-0.5 border-b bg-sunken px-4 py-2">
          {TABS.map((name) => (
            <Tabs.Tab
              key={name}
              value={name}
              className="h-7 rounded-md px-2.5 font-medium text-muted text-sm hover:bg-hover aria-selected:bg-selected aria-selected:text-ink"
            >
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value="Set up" keepMounted className={PANEL}>
          <SetUp />
        </Tabs.Panel>
        <Tabs.Panel value="Log" className={PANEL}>
          <EventLog />
        </Tabs.Panel>
      </Tabs.Root>
    </PageWithZone>
  );
}

function SetUp() {
  const { value: list, error } = useReloaded(loadList, useChanges("licks"));
  const [draft, setDraft] = useState<Draft>();
  return (
    <>
      {[...(error ? [error] : []), ...new Set(list?.problems)].map((text) => (
        <ProblemLine key={text} text={text} />
      ))}
      {list && <RunningCommands commands={list.commands} />}
      {list && <TriggerLists list={list} onEdit={setDraft} />}
      {draft && <TriggerForm draft={draft} onClose={() => setDraft(undefined)} />}
    </>
  );
}
