import { Circle, CircleCheck, CircleDot } from "lucide-react";
import type { Todo } from "../../app/contract/memory.ts";

const LOOKS = {
  pending: { Icon: Circle, label: "To do", icon: "text-faint", text: "text-muted" },
  in_progress: { Icon: CircleDot, label: "In progress", icon: "text-accent", text: "font-medium" },
  completed: {
    Icon: CircleCheck,
    label: "Done",
    icon: "text-success",
    text: "text-faint line-through decoration-line-strong",
  },
};

export function TodoList({ todos }: { todos: Todo[] }) {
  return (
    <ul aria-label="To-dos" className="flex flex-col gap-1 text-sm">
      {todos.map(({ text, status }, place) => {
        const { Icon, label, ...look } = LOOKS[status];
        return (
          <li key={place} className="flex gap-2">
            <Icon role="img" aria-label={label} className={`mt-0.75 size-3.5 ${look.icon}`} />
            <span className={`wrap-anywhere ${look.text}`}>{text}</span>
          </li>
        );
      })}
    </ul>
  );
}
