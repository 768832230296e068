import { Check, type LucideIcon } from "lucide-react";
import {
  type ComponentProps,
  cloneElement,
  type ReactElement,
  type ReactNode,
  startTransition,
  useEffect,
  useState,
} from "react";
import { deferredValue } from "./deferred.tsx";
import { InBatches } from "./in-batches.tsx";
import { keysLabel } from "./keys.tsx";

const useBase = deferredValue(async () => (await import("@base-ui/react/menu")).Menu);

interface MenuProps {
  trigger: ReactElement<ComponentProps<"button">>;
  side?: "top" | "bottom";
  children: ReactNode;
}

/**
 * Most menus are never opened, and each row of the rail has one. So until its first use a menu is only its button.
 * Then the library's takes its place, and is handed that event.
 */
export function Menu({ trigger, side, children }: MenuProps) {
  const [firstUse, setFirstUse] = useState<UIEvent>();
  const Base = useBase(firstUse !== undefined);
  const [live, setLive] = useState<HTMLElement | null>(null);
  useEffect(() => {
    if (live && firstUse) repeatOn(live, firstUse);
  }, [live, firstUse]);

  if (!Base)
    return cloneElement(trigger, {
      "aria-haspopup": "menu",
      "aria-expanded": false,
      // Not before the press has given it the focus, or the browser would draw the ring that is for keys.
      onMouseDown: ({ nativeEvent, button }) => button === 0 && startTransition(() => setFirstUse(nativeEvent)),
      onClick: ({ nativeEvent }) => setFirstUse(nativeEvent),
      onKeyDown(event) {
        if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
        event.preventDefault();
        setFirstUse(event.nativeEvent);
      },
    });
  return (
    <Base.Root>
      <Base.Trigger ref={setLive} render={trigger} />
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

function repeatOn(button: HTMLElement, event: UIEvent): void {
  button.focus();
  button.dispatchEvent(
    event instanceof KeyboardEvent ? new KeyboardEvent(event.type, event) : new PointerEvent(event.type, event),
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
  const Base = useBase();
  return (
    Base && (
      <Base.Item className={`choice ${danger ? "text-danger" : ""}`} onClick={onClick}>
        <Icon className={danger ? "" : "text-faint"} />
        <span className="wrap-anywhere py-1">{label}</span>
        {keys && (
          <span aria-hidden className="ml-auto pl-6 text-faint text-xs">
            {keysLabel(keys)}
          </span>
        )}
      </Base.Item>
    )
  );
}

export function MenuSeparator() {
  return <hr className="-mx-1 my-1 border-t" />;
}

/** Not the first few choices, so that a short menu is measured whole before it is placed. */
const UNDRAWN_OUT_OF_VIEW = "nth-[n+8]:[contain-intrinsic-size:auto_0] nth-[n+8]:[content-visibility:auto]";

interface MenuChoicesProps<Value> {
  label: string;
  value: Value;
  choices: { value: Value; content: ReactNode }[];
  onChoose(value: Value): void;
}

export function MenuChoices<Value extends string>({ label, value, choices, onChoose }: MenuChoicesProps<Value>) {
  const Base = useBase();
  return (
    Base && (
      <Base.RadioGroup value={value} onValueChange={onChoose}>
        <Base.GroupLabel className="px-2 py-1 font-medium text-faint text-xs">{label}</Base.GroupLabel>
        <InBatches>
          {choices.map((choice) => (
            <Base.RadioItem
              key={choice.value}
              value={choice.value}
              closeOnClick
              className={`choice relative pr-9 ${UNDRAWN_OUT_OF_VIEW}`}
            >
              {choice.content}
              <Base.RadioItemIndicator className="absolute right-2 text-accent">
                <Check />
              </Base.RadioItemIndicator>
            </Base.RadioItem>
          ))}
        </InBatches>
      </Base.RadioGroup>
    )
  );
}
