import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { type Call, frontLayer, isAction, type ScreenAction } from "../actions/declarations.ts";
import { giveWayToTyping, refuseToDiscard } from "./courtesy.ts";
import type { View } from "./look.ts";
import { nameOf } from "./outline.ts";
import { pointAt } from "./pointer.ts";
import { settled } from "./settle.ts";

interface Step {
  name: string;
  input?: unknown;
}

const inEnglish = { error: english().localeError };

export const sameName = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

function find({ declared }: View, name: string) {
  const actions = declared.filter(isAction);
  const action = actions.find((one) => sameName(one.name, name));
  if (action) return action;
  const names = actions.map((one) => one.name).join(", ");
  throw new Error(`No action on screen is named "${name}". The actions are: ${names}.`);
}

function checked({ name, input: schema }: ScreenAction, given: unknown): unknown {
  if (!schema) return undefined;
  const choices = z.toJSONSchema(schema).enum ?? [];
  const input = schema.safeParse(choices.find((one) => sameName(`${one}`, `${given}`)) ?? given, inEnglish);
  if (input.success) return input.data;
  throw new Error(`Invalid input for ${name}:\n${z.prettifyError(input.error)}`);
}

/** The tab or radio button that a person would press, among those of one declaration. */
function controlFor(element: Element, input: unknown): Element {
  const choices = typeof input === "string" ? [...element.querySelectorAll("[role=tab], [type=radio], th button")] : [];
  return choices.find((one) => sameName(nameOf(one), `${input}`)) ?? element;
}

/** Runs a declared action as its control would, and returns once the screen has settled. */
export async function act(view: () => View, step: Step, call: Call, turn: AbortSignal): Promise<void> {
  const { name, input: given } = step;
  const aimed = find(view(), name);
  const input = checked(aimed, given);
  if (aimed.element !== document.body) await pointAt(controlFor(aimed.element, input), turn);
  await giveWayToTyping(turn);
  // The user may have changed the screen meanwhile.
  const action = find(view(), name);
  if (action.element !== aimed.element) throw new Error("The user has just changed the screen. Read it again.");
  if (action.name === "close") refuseToDiscard([frontLayer()]);

  // A form shows a refusal itself, and the agent must hear of it all the same.
  const made: Promise<unknown>[] = [];
  const noting: Call = (...what) => {
    const answer = call(...what);
    made.push(answer);
    return answer;
  };
  try {
    await action.run(input, noting);
    await Promise.all(made);
  } finally {
    await settled();
  }
}
