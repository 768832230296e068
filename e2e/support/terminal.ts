import { expect, type Page } from "@playwright/test";

export const terminalPanel = (page: Page) => page.getByRole("region", { name: "Terminal" });

/** The lines on screen in the tab that is shown. */
export const terminalScreen = (page: Page) => terminalPanel(page).locator(".xterm-rows:visible");

/** Returns once the shell has drawn its prompt and has the keyboard. */
export async function openTerminal(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Terminal", exact: true }).click();
  await terminalIsReady(page);
}

export async function terminalIsReady(page: Page): Promise<void> {
  await expect(terminalPanel(page).getByRole("textbox")).toBeFocused();
  await expect(terminalScreen(page)).toContainText(/[$#%>]/);
}

export async function runInTerminal(page: Page, command: string): Promise<void> {
  await page.keyboard.insertText(command);
  await page.keyboard.press("Enter");
}
