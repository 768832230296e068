import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Rates } from "../../app/contract/usage.ts";
import { call } from "../host/connection.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { CONTROL } from "../ui/field.tsx";
import { Form, OutcomeLine, ProblemLine, useAction } from "../ui/form.tsx";
import { SectionHeading } from "../ui/section.tsx";
import { BUDGET_FIELDS, type BudgetForm, formOf, PRICE_FIELDS, SCOPES, settingsIn } from "./budget-form.ts";
import { useLive } from "./use-live.ts";

async function readState() {
  const [state, { cron, watches, webhooks }] = await Promise.all([call("budgets.read", {}), call("licks.list", {})]);
  return { ...state, licks: [...new Set([...cron, ...watches, ...webhooks].map(({ name }) => name))] };
}

export function BudgetsSection() {
  const { value, error } = useLive(readState);
  if (value) return <BudgetsForm state={value} />;
  return <ProblemLine text={error} />;
}

function BudgetsForm({ state }: { state: Awaited<ReturnType<typeof readState>> }) {
  const { licks, prices } = state;
  const [edited, setEdited] = useState<BudgetForm>();
  const { busy, outcome, run, forget } = useAction();
  const form = edited ?? formOf(state);

  function change(part: Partial<BudgetForm>) {
    forget();
    setEdited({ ...form, ...part });
  }

  function fields(group: keyof BudgetForm, name: string) {
    const typed = form[group][name] ?? {};
    return Object.entries(group === "prices" ? PRICE_FIELDS : BUDGET_FIELDS).map(([field, label]) => (
      <label key={field} className="flex flex-col gap-1 text-faint text-xs">
        {label}
        <input
          inputMode="decimal"
          autoComplete="off"
          placeholder={group !== "prices" ? "No limit" : field.startsWith("cache") ? "As input" : "Unknown"}
          value={typed[field] ?? ""}
          onChange={({ target }) =>
            change({ [group]: { ...form[group], [name]: { ...typed, [field]: target.value } } })
          }
          className={`${CONTROL} h-8! text-ink tabular-nums`}
        />
      </label>
    ));
  }

  function removeLick(name: string) {
    change({ licks: Object.fromEntries(Object.entries(form.licks).filter(([other]) => other !== name)) });
  }

  async function save() {
    await call("budgets.save", settingsIn(form));
    return "Saved, and in force now.";
  }

  return (
    <Form onSubmit={() => run(save)}>
      <SectionHeading
        title="Budgets"
        about="Work stops when it reaches any one of these, and waits for you to raise it."
      />
      {Object.entries(SCOPES).map(([scope, { title, hint }]) => (
        <Group key={scope} title={title} hint={hint}>
          {fields("scopes", scope)}
        </Group>
      ))}
      {Object.keys(form.licks).map((name) => (
        <Group
          key={name}
          title={name}
          hint={licks.includes(name) ? "This lick, each day" : "No lick has this name, so it limits nothing"}
          onRemove={() => removeLick(name)}
        >
          {fields("licks", name)}
        </Group>
      ))}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {licks
          .filter((name) => !Object.hasOwn(form.licks, name))
          .map((name) => (
            <Button key={name} size="small" onClick={() => change({ licks: { ...form.licks, [name]: {} } })}>
              <Plus className="size-3.5" /> Limit {name}
            </Button>
          ))}
      </div>
      {Object.keys(form.prices).length > 0 && (
        <div className="mt-1 border-t pt-4">
          <SectionHeading
            title="Prices"
            about="Dollars for a million tokens. Without one, a model’s cost is an estimate or unknown."
          />
        </div>
      )}
      {Object.keys(form.prices).map((model) => (
        <Group key={model} title={model} hint={assumption(prices.find((price) => price.model === model)?.assumed)}>
          {fields("prices", model)}
        </Group>
      ))}
      <div className="sticky -bottom-5 -mx-1 -mb-5 flex items-center justify-end gap-3 border-t bg-raised px-1 py-3">
        <OutcomeLine outcome={outcome} />
        <Button type="submit" look="primary" disabled={busy || !edited}>
          Save budgets
        </Button>
      </div>
    </Form>
  );
}

function assumption(rates: Rates | undefined): string | undefined {
  if (!rates) return undefined;
  if (rates.input + rates.output === 0) return "Until it has one, no budget in dollars stops it";
  return `Until it has one, budgets assume $${rates.input} in and $${rates.output} out`;
}

interface GroupProps {
  title: string;
  hint?: string;
  onRemove?(): void;
  children: ReactNode;
}

function Group({ title, hint, onRemove, children }: GroupProps) {
  return (
    <fieldset aria-label={title} className="min-w-0">
      <div className="mb-1 flex items-start justify-between gap-2">
        <p className="wrap-anywhere flex flex-wrap items-baseline gap-x-2 font-medium text-sm">
          {title} <span className="font-normal text-faint text-xs">{hint}</span>
        </p>
        {onRemove && (
          <IconButton icon={X} size="small-icon" label={`Remove the budget for ${title}`} onClick={onRemove} />
        )}
      </div>
      <div className="grid grid-cols-2 wide:grid-cols-4 gap-2">{children}</div>
    </fieldset>
  );
}
