import { messageOf, ParlorError } from "../contract/errors.ts";
import type { Forecast, ProgramView, StepView } from "../contract/programs.ts";
import { unlessAborted } from "../deadline.ts";
import { RunHalted } from "../engine/failures.ts";
import { sum } from "../engine/size.ts";
import type { Call, ToolResult } from "../engine/tool.ts";
import { describeLack, describeSlot, someOf } from "../slots/wording.ts";
import { allowanceOf, openAllowance, rootAbove } from "./allowance.ts";
import { closing } from "./closing.ts";
import { fixPlan } from "./fix-plan.ts";
import { forecast } from "./forecast.ts";
import { FREE_STEPS } from "./free-steps.ts";
import { type Job, jobsOf, map } from "./map.ts";
import { asksModel, type FixedStep } from "./plan.ts";
import type { Program, Task, Workshop } from "./program.ts";
import { reduce } from "./reduce.ts";
import { answer, unfinished } from "./report.ts";
import { isBlank } from "./step-fields.ts";
import { type Value, wholeOf } from "./value.ts";

interface Request {
  steps?: unknown;
  redo?: unknown;
}

/** All that a program has worked out so far. It is lost in a crash, and comes out the same the next time. */
interface State {
  values: Map<string, Value>;
  jobs: Map<string, Job[]>;
  /** A line for each slot that it reads. */
  inputs: string[];
}

/** A program always runs from its first step. What a model has answered is in the store, so only the rest is asked. */
export async function runProgram(shop: Workshop, request: Request, call: Call): Promise<ToolResult> {
  const { core, rows, allowances } = shop;
  const { id: agent, cone } = call.agent;
  const plan = rows.plan(agent, call.id) ?? (await planFor(shop, request, call));
  await call.begin(null, () => rows.begin(agent, call.id, plan));
  await shop.accounts.prices.load();

  const state: State = { values: new Map(), jobs: new Map(), inputs: [] };
  const steps = plan.map(({ op, name }): StepView => ({ op, name, state: "waiting" }));
  const view = (): ProgramView => ({ steps, cost: rows.cost(call.id) });
  const halt = new AbortController();
  const outlook = () => forecast(shop, plan, state.values, state.jobs);
  const above = rootAbove(shop, agent);
  const program: Program = {
    ...shop,
    call,
    cone: cone ?? agent,
    root: above ?? { call: call.id, agent },
    allowance: above ? await allowanceOf(shop, above, call.signal) : openAllowance(shop, { call, plan, outlook, halt }),
    halt,
    show() {
      const counts = steps.flatMap(({ count }) => count ?? []);
      const [done, total] = [sum(counts, ({ done }) => done), sum(counts, ({ total }) => total)];
      call.progress({ done, total, program: view() });
    },
  };
  if (!above) allowances.set(call.id, program.allowance);
  core.wake(agent);
  // Scoops spend long before their pieces are done.
  const unwatch = plan.some(({ scoop }) => scoop)
    ? core.events.onHost(({ type }) => type === "spend" && program.show())
    : undefined;

  const tasks = plan.map((step, index): Task => ({ ...program, step, view: steps[index] as StepView }));
  const last = tasks.at(-1) as Task;
  try {
    await runSteps(tasks, state, outlook);
    const values = last.step.from.map((name) => state.values.get(name) as Value);
    last.view.state = "done";
    return closing(shop, call, await answer(last, view(), state.inputs, values));
  } catch (error) {
    const ending = error instanceof RunHalted && !call.signal.aborted ? error.ending : undefined;
    const status = ending || call.signal.aborted ? "stopped" : "error";
    const running = steps.find(({ state }) => state === "running");
    if (running) running.state = status === "stopped" ? "stopped" : "failed";
    const why = call.signal.aborted
      ? "It was stopped."
      : `${running ? `In "${running.name}": ` : ""}${messageOf(error)}`;
    const text = unfinished(call, view(), state.inputs, why);
    return closing(shop, call, { status, text, ending, detail: { type: "program", ...view() } });
  } finally {
    // Its scoops must not spend what is left.
    halt.abort(new ParlorError("refused", "The program has ended."));
    allowances.delete(call.id);
    unwatch?.();
  }
}

/** Steps beside a `redo` are a corrected plan, and the old one's answer must not pass for theirs. */
async function planFor(shop: Workshop, { steps, redo }: Request, call: Call): Promise<FixedStep[]> {
  if (isBlank(redo) || !isBlank(steps)) return fixPlan(shop, call, steps);
  const earlier = shop.rows.plan(call.run.agent, callNamed(redo));
  if (earlier) return earlier;
  throw new ParlorError("not-found", `You ran no program "${redo}". Copy the id from its result, or give "steps".`);
}

/** An id such as "12.0" that was written as a number has lost its end. */
const callNamed = (redo: unknown) => String(redo).trim().replace(/^\d+$/, "$&.0");

/** Whatever is free and can run does so first, so that the user is asked with true figures, and before anything is spent. */
async function runSteps(tasks: Task[], state: State, outlook: () => Forecast): Promise<void> {
  const { values, jobs } = state;
  const [program] = tasks as [Task];
  const { call, slots, allowance } = program;
  for (const name of new Set(tasks.flatMap(({ step }) => step.from))) {
    if (tasks.some(({ step }) => step.name === name)) continue;
    const slot = await slots.find(call.run.agent, name);
    const gaps = slot.lacks ? [{ text: describeLack(slot) }] : [];
    values.set(name, wholeOf(slot, "input", gaps));
    const empty = slot.members.flatMap(({ file, lines }) => (file !== null && lines === 0 ? file : []));
    state.inputs.push(describeSlot(slot), ...(empty.length > 0 ? [`Empty, so no piece: ${someOf(empty)}.`] : []));
  }

  const inputOf = ({ step }: Task) => values.get(step.from[0]) as Value;
  const isReady = (task: Task) => task.step.op !== "answer" && !values.has(task.step.name) && inputOf(task);
  const written = tasks.filter(({ step }) => step.op !== "answer").length;
  for (let ready = tasks.filter(isReady); ready[0]; ready = tasks.filter(isReady)) {
    const task = ready.find(({ step }) => !asksModel(step)) ?? ready[0];
    const { step, view } = task;
    program.show();
    if (asksModel(step)) {
      for (const one of ready)
        if (one.step.op === "map" && !jobs.has(one.step.name)) jobs.set(one.step.name, await jobsOf(one, inputOf(one)));
      await unlessAborted(call.signal, allowance.ensure(outlook(), written));
    }
    view.state = "running";
    program.show();
    values.set(step.name, await runStep(task, inputOf(task), jobs.get(step.name) ?? []));
    if (view.state === "running") view.state = "done";
  }
}

function runStep(task: Task, value: Value, jobs: Job[]): Promise<Value> {
  const { op } = task.step;
  if (op === "map") return map(task, value, jobs);
  return op === "reduce" ? reduce(task, value) : FREE_STEPS[op as keyof typeof FREE_STEPS](task, value);
}
