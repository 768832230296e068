import * as z from "zod/mini";
import type { Screen } from "../../app/contract/screen.ts";
import {
  type Declared,
  declaredIn,
  declaredOnScreen,
  frontLayer,
  isAction,
  openDialogs,
} from "../actions/declarations.ts";
import { pageTitle } from "../actions/open-page.ts";
import { outline } from "./outline.ts";
import { shownTerminal } from "./terminal.ts";

/** A part of the window, and what may be used there. Reading, acting and highlighting go no further. */
export interface View {
  root: Element;
  declared: Declared[];
}

export const wholeWindow = (): View => ({ root: frontLayer(), declared: declaredOnScreen() });

/** A zone's page, or the dialog that it has opened. Closing the page is left to the user. */
export function pageOf(zone: string): View {
  const page = document.querySelector(`[data-zone="${zone}"]`)?.closest("[data-page]");
  if (!page)
    throw new Error("The user has closed this conversation or its page, so there is nothing to see. Answer in words.");
  const root = frontLayer();
  return { root, declared: declaredIn(root).filter(({ name }) => root !== page || name !== "close") };
}

export const outlineOf = ({ root, declared }: View) =>
  outline(
    root,
    declared.map(({ element }) => element),
  );

export function schemaOf(input: z.ZodMiniType) {
  const { $schema, additionalProperties, ...schema } = z.toJSONSchema(input);
  return schema;
}

export function look(view: View): Screen {
  return {
    page: pageTitle(),
    guidance: openDialogs().flatMap(({ dataset }) => dataset.guidance ?? []),
    sections: outlineOf(view).sections,
    actions: view.declared
      .filter(isAction)
      .map(({ name, description, input }) => ({ name, description, input: input && schemaOf(input) })),
    values: view.declared.flatMap(({ name, description, value }) =>
      value === undefined ? [] : { name, description, value },
    ),
    hasTerminal: shownTerminal(view.root) !== undefined,
  };
}
