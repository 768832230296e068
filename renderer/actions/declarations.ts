import type { ZodMiniType } from "zod/mini";
import type { Client } from "../../app/contract/client.ts";

export type Call = Client["call"];

export interface ScreenValue {
  /** Unique among what is on screen at once. */
  name: string;
  /** As the palette lists it. */
  description: string;
  /** What `read_state` gives. Never a secret. */
  value?: unknown;
}

export interface ScreenAction<Input = unknown> extends ScreenValue {
  /** The palette lists each choice of an enum, and leaves other inputs to the control and the agent. */
  input?: ZodMiniType<Input>;
  /** Reach the host only through `call`: it has the authority of whoever is acting. */
  run(input: Input, call: Call): unknown;
}

export type Declared = (ScreenValue | ScreenAction) & { element: Element };

const declarations = new Map<() => ScreenValue, Element>();

/** It is on screen whenever `element` is; with `document.body`, always. Returns what withdraws it. */
export function declare(latest: () => ScreenValue, element: Element): () => void {
  declarations.set(latest, element);
  return () => void declarations.delete(latest);
}

export const openDialogs = () => [...document.querySelectorAll<HTMLElement>("[data-page]")];

/** What the user can reach: the front dialog covers all else. */
export const frontLayer = (): HTMLElement => openDialogs().at(-1) ?? document.body;

export function isShown(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true }) && !element.closest("[inert]");
}

/** What is declared and shown inside one part of the window. */
export function declaredIn(root: Element): Declared[] {
  return [...declarations]
    .filter(([, element]) => root.contains(element) && isShown(element) && !element.matches(":disabled"))
    .map(([latest, element]) => ({ ...latest(), element }));
}

/** Those of the front layer, and of the window as a whole. Of two with one name, the one with a control counts. */
export function declaredOnScreen(): Declared[] {
  const { body } = document;
  const everywhere = [...declarations].flatMap(([latest, element]) =>
    element === body ? { ...latest(), element } : [],
  );
  const inFront = declaredIn(frontLayer()).filter(({ element }) => element !== body);
  return [...new Map([...everywhere, ...inFront].map((one) => [one.name, one])).values()];
}

export const isAction = (declared: Declared): declared is Declared & ScreenAction => "run" in declared;
