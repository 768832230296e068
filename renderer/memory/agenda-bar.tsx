import { ListChecks, Pencil, Target, X } from "lucide-react";
import { useState } from "react";
import type { Todo } from "../../app/contract/memory.ts";
import { useChat } from "../chat/chat-store.ts";
import { ScrollBox } from "../code/scroll-box.tsx";
import { call } from "../host/connection.ts";
import { openOverlay } from "../shell/view-store.ts";
import { StepLine } from "../steps/step-line.tsx";
import { IconButton } from "../ui/button.tsx";
import { recall, remember } from "../ui/remembered.ts";
import { attempt } from "../ui/toasts.tsx";
import { TodoList } from "./todo-list.tsx";

const editGoal = () => openOverlay({ type: "goal" });

/** The goal and the to-do list, above the chat. With neither, it takes no room. */
export function AgendaBar({ agent }: { agent: string }) {
  const agenda = useChat(({ chat }) => chat?.agenda);
  if (!agenda?.goal && !agenda?.todos.length) return null;
  return (
    <section aria-label="Goal and to-dos" className="shrink-0 border-b bg-sunken py-1.5">
      <div className="column flex flex-col gap-0.5">
        {agenda.goal && (
          <div className="flex items-start gap-2">
            <Target role="img" aria-label="Goal" className="mt-1.25 size-3.5 text-accent" />
            <p title={agenda.goal} className="wrap-anywhere line-clamp-2 flex-1 pt-0.5 font-medium text-sm">
              {agenda.goal}
            </p>
            <IconButton icon={Pencil} size="small-icon" label="Edit the goal" onClick={editGoal} />
          </div>
        )}
        {agenda.todos.length > 0 && <Todos agent={agent} todos={agenda.todos} />}
      </div>
    </section>
  );
}

/** For the header, while there is no goal to show. */
export function SetGoalButton() {
  const missing = useChat(({ chat }) => chat?.agenda.goal === null);
  return (
    missing && (
      <IconButton icon={Target} label="Set a goal" className="*:size-3.5 @max-tight:hidden!" onClick={editGoal} />
    )
  );
}

function Todos({ agent, todos }: { agent: string; todos: Todo[] }) {
  const [open, setOpen] = useState(() => recall("todos", true));
  const done = todos.filter(({ status }) => status === "completed").length;
  const current =
    todos.find(({ status }) => status === "in_progress") ?? todos.find(({ status }) => status === "pending");

  function toggle() {
    setOpen(!open);
    remember("todos", !open);
  }

  return (
    <>
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <StepLine icon={<ListChecks />} open={open} onToggle={toggle}>
            <span className="tabular-nums">
              {done} of {todos.length} done
            </span>
            {!open && current && <span className="truncate text-ink">· {current.text}</span>}
          </StepLine>
        </div>
        <IconButton
          icon={X}
          size="small-icon"
          label="Clear the to-do list"
          onClick={() => attempt(call("agenda.clearTodos", { to: agent }))}
        />
      </div>
      {open && (
        <ScrollBox label="To-do list" className="max-h-[22vh] pb-1 pl-5.5">
          <TodoList todos={todos} />
        </ScrollBox>
      )}
    </>
  );
}
