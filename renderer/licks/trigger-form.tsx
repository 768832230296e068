import { useId, useState } from "react";
import {
  DEBOUNCE_MS,
  type LickList,
  type ListedTrigger,
  TRIGGER_NOUNS,
  type TriggerKind,
} from "../../app/contract/licks.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import type { Call } from "../actions/declarations.ts";
import { useScreenAction } from "../actions/use-screen-action.ts";
import { FolderButton } from "../folders/folder-button.tsx";
import { withTilde } from "../folders/paths.ts";
import { useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { CONTROL, Field } from "../ui/field.tsx";
import { Form, OutcomeLine, useAction } from "../ui/form.tsx";
import { patchOf } from "./form-patch.ts";
import { scheduleInWords } from "./schedule-words.ts";

export type Saved = ListedTrigger & Partial<LickList["cron"][0] & LickList["watches"][0] & LickList["webhooks"][0]>;

/** Without `saved`, it is a new one. */
export interface Draft {
  kind: TriggerKind;
  saved?: Saved;
}

const PRESETS = { Hourly: "0 * * * *", Daily: "0 9 * * *", Weekdays: "0 9 * * MON-FRI", Weekly: "0 9 * * MON" };
const EXAMPLES = {
  cron: { name: "morning-brief", message: "Summarise what changed since yesterday." },
  fswatch: { name: "inbox", message: "File each new note under the right project." },
  webhook: { name: "ci", message: "If the build failed, find out why." },
};

export function TriggerForm({ draft: { kind, saved }, onClose }: { draft: Draft; onClose(): void }) {
  const { agents, activeCone, userHome } = useHost((host) => host);
  const coneFolder = agents.find(({ id }) => id === activeCone)?.folder ?? userHome;
  const [typed, setTyped] = useState({
    name: saved?.name ?? "",
    agent: saved?.agent ?? activeCone,
    message: saved?.message ?? "",
    schedule: saved?.schedule ?? PRESETS.Daily,
    path: saved?.typedPath ?? withTilde(coneFolder, userHome),
    glob: saved?.glob ?? "**",
    debounce: String(saved?.debounce ?? DEBOUNCE_MS.usual),
    secret: "",
  });
  const [unsigned, setUnsigned] = useState(false);
  const [removals, setRemovals] = useState(saved?.removals ?? true);
  const { busy, outcome, run } = useAction();
  const id = useId();
  const fill = useScreenAction<Partial<typeof typed>>({
    name: "fill",
    description: "Fill in some fields",
    input: patchOf(kind, !saved),
    run: ({ name = typed.name, ...patch }) =>
      setTyped({ ...typed, ...patch, name: name.toLowerCase().replace(/\s/g, "-") }),
  });
  // One Enter from the user would save, as theirs, what an agent had put in a form that it may not submit.
  const isConesOwn = typed.agent === activeCone && saved?.paused !== "unapproved";
  const verb = saved ? "Save" : "Create";
  const submit = useScreenAction({ name: "submit", description: verb, run: (_, call) => run(() => save(call)) });
  const set = (key: keyof typeof typed) => (value: string) => fill.run({ [key]: value });
  const bound = (key: keyof typeof typed) => ({ value: typed[key], onChange: set(key) });
  const isScoop = (agent: string) => agent.startsWith("scoop:");
  const targets = agents.filter(
    ({ id, archived }) => id === typed.agent || !(archived || (kind === "webhook" && isScoop(id))),
  );

  async function save(call: Call) {
    const { name, agent, message, schedule, path, glob, debounce, secret } = typed;
    const common = { name: name.trim(), target: isScoop(agent) ? agent : `cone:${agent}`, message, isNew: !saved };
    if (kind === "cron") await call("licks.saveSchedule", { ...common, schedule });
    if (kind === "webhook")
      await call("licks.saveWebhook", { ...common, secret: unsigned ? null : secret || undefined });
    if (kind === "fswatch") {
      if (!path.trim()) throw new Error("Give the folder or file to watch.");
      if (!(Number(debounce) >= DEBOUNCE_MS.min && Number(debounce) <= DEBOUNCE_MS.max))
        throw new Error(`“Quiet for” takes milliseconds, from ${DEBOUNCE_MS.min} to ${DEBOUNCE_MS.max}.`);
      await call("licks.saveWatch", {
        ...common,
        path: path.trim(),
        glob: glob.trim() || "**",
        debounce: Number(debounce),
        removals: removals ? null : false,
      });
    }
    onClose();
  }

  return (
    <Dialog title={saved ? `Edit ${saved.name}` : `New ${TRIGGER_NOUNS[kind]}`} onClose={onClose}>
      <Form ref={isConesOwn ? fill.ref : undefined} className="mt-4" onSubmit={submit.run}>
        {!saved && <Field label="Name" placeholder={EXAMPLES[kind].name} {...bound("name")} />}
        {kind === "cron" && (
          <div className="flex flex-col gap-2">
            <Field
              label="When"
              hint={scheduleInWords(typed.schedule) ?? "Minute, hour, day of the month, month and day of the week."}
              className={`${CONTROL} font-mono`}
              {...bound("schedule")}
            />
            <div className="flex flex-wrap gap-1.5">
              {Object.entries(PRESETS).map(([label, schedule]) => (
                <Button key={label} size="small" onClick={() => set("schedule")(schedule)}>
                  {label}
                </Button>
              ))}
            </div>
          </div>
        )}
        {kind === "fswatch" && (
          <>
            <div className="grid grid-cols-[1fr_auto] items-end gap-2">
              <Field label="Folder" {...bound("path")} />
              <FolderButton
                className="h-9!"
                from={coneFolder}
                onChoose={(path) => set("path")(withTilde(path, userHome))}
              >
                Choose…
              </FolderButton>
            </div>
            <div className="grid grid-cols-2 gap-3">
              <Field label="Files" hint="A glob, such as **/*.md" {...bound("glob")} />
              <Field label="Quiet for (ms)" hint="Then changes are sent" inputMode="numeric" {...bound("debounce")} />
            </div>
            <Tick checked={!removals} onChange={() => setRemovals(!removals)}>
              Ignore what is removed or moved away
            </Tick>
          </>
        )}
        {kind === "webhook" && !unsigned && (
          <Field
            label="Secret"
            type="password"
            placeholder={saved?.signed ? "Unchanged" : "Optional"}
            hint="With one, each request must carry GitHub's X-Hub-Signature-256."
            {...bound("secret")}
          />
        )}
        {saved?.signed && (
          <Tick checked={unsigned} onChange={() => setUnsigned(!unsigned)}>
            Remove the secret
          </Tick>
        )}
        <Choice label="Wakes" value={typed.agent} onChoose={(agent = "") => set("agent")(agent)}>
          {targets.map((agent) => (
            <option key={agent.id} value={agent.id}>
              {numberedName(agent)}
            </option>
          ))}
        </Choice>
        <div className="flex flex-col gap-1.5">
          <label htmlFor={`${id}-task`} className="font-medium text-sm">
            Task
          </label>
          <textarea
            id={`${id}-task`}
            placeholder={EXAMPLES[kind].message}
            className={`${CONTROL} h-20! resize-none py-2`}
            value={typed.message}
            onChange={({ target }) => set("message")(target.value)}
          />
        </div>
        <OutcomeLine outcome={outcome} />
        <DialogActions>
          <Button ref={submit.ref} type="submit" look="primary" disabled={busy || !typed.name}>
            {verb}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function Tick({ children, ...input }: { checked: boolean; onChange(): void; children: string }) {
  return (
    <label className="flex items-center gap-2 text-sm">
      <input type="checkbox" className="size-4 shrink-0 accent-accent" {...input} />
      {children}
    </label>
  );
}
