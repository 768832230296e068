import type { Page } from "@playwright/test";
import type { Rig } from "./in-process.ts";

export const using = (name: string, input: object = {}) => ({ calls: [{ name, input }] });
export const act = (...steps: [name: string, input?: unknown][]) =>
  using("act", { steps: steps.map(([name, input]) => ({ name, input })) });
export const dialog = (page: Page, name: string) => page.getByRole("dialog", { name, exact: true });

/** What the tools gave the model, as its newest request has it. */
export const results = (model: Rig["model"]) =>
  model.requests.at(-1)?.messages.flatMap(({ role, text }) => (role === "result" ? text : [])) ?? [];
