import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";

export const composer = (page: Page) => page.getByRole("textbox", { name: "Message" });
export const conversation = (page: Page) => page.getByRole("log", { name: "Conversation" });
export const queued = (page: Page) => page.getByRole("list", { name: "Queued messages" }).getByRole("listitem");
export const said = (page: Page) => conversation(page).getByRole("article", { name: "You" });
export const replies = (page: Page) => conversation(page).getByRole("article", { name: "Cone" });

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

/** Returns once the host has the message. */
export async function send(page: Page, text: string, key = "Enter"): Promise<void> {
  await composer(page).fill(text);
  await composer(page).press(key);
  await expect(composer(page)).toHaveValue("");
}

/** A scripted reply that stays unfinished until it is released, if ever. */
export function held(text: string) {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { step: { text, hold: promise }, release: resolve };
}

/** A command that prints, and then runs until a file named `go` appears. */
export const UNTIL_GO = "echo started; until [ -e go ]; do sleep 0.05; done";

export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const axe = new AxeBuilder({ page })
      .setLegacyMode()
      .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]);
    // Only colours differ between the themes.
    const { violations } = await (colorScheme === "dark" ? axe.withRules(["color-contrast"]) : axe).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect(found, `in the ${colorScheme} theme`).toEqual([]);
  }
}
