import { Menu as Base } from "@base-ui/react/menu";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { InBatches } from "./in-batches.tsx";
import { keysLabel } from "./keys.tsx";

interface MenuProps {
  trigger: ReactElement;
  side?: "top" | "bottom";
  children: ReactNode;
}

export function Menu({ trigger, side, children }: MenuProps) {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner side={side} align="start" sideOffset={6} collisionPadding={8} className="z-10">
          <Base.Popup className="floating max-h-(--available-height) min-w-48 max-w-80 overflow-y-auto p-1">
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

interface MenuItemProps {
  icon: LucideIcon;
  label: string;
  keys?: string;
  danger?: boolean;
  onClick(): void;
}

export function MenuItem({ icon: Icon, label, keys, danger, onClick }: MenuItemProps) {
  return (
    <Base.Item className={`choice ${danger ? "text-danger" : ""}`} onClick={onClick}>
      <Icon className={danger ? "" : "text-faint"} />
      <span className="wrap-anywhere py-1">{label}</span>
      {keys && (
        <span aria-hidden className="ml-auto pl-6 text-faint text-xs">
          {keysLabel(keys)}
        </span>
      )}
    </Base.Item>
  );
}

export function MenuSeparator() {
  return <Base.Separator className="-mx-1 my-1 border-t" />;
}

interface MenuChoicesProps<Value> {
  label: string;
  value: Value;
  choices: { value: Value; content: ReactNode }[];
  onChoose(value: Value): void;
}

export function MenuChoices<Value extends string>({ label, value, choices, onChoose }: MenuChoicesProps<Value>) {
  return (
    <Base.RadioGroup value={value} onValueChange={onChoose}>
      <Base.GroupLabel className="px-2 py-1 font-medium text-faint text-xs">{label}</Base.GroupLabel>
      <InBatches>
        {choices.map((choice) => (
          <Base.RadioItem key={choice.value} value={choice.value} closeOnClick className="choice relative pr-9">
            {choice.content}
            <Base.RadioItemIndicator className="absolute right-2 text-accent">
              <Check />
            </Base.RadioItemIndicator>
          </Base.RadioItem>
        ))}
      </InBatches>
    </Base.RadioGroup>
  );
}
