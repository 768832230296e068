import { type Browser, chromium, type Page } from "@playwright/test";
import { composer } from "../e2e/support/window.ts";
import { findChromium } from "../scripts/find-program.ts";

export const launchBrowser = () => chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });

export const newPage = (browser: Browser) => browser.newPage({ viewport: { width: 1200, height: 800 } });

/** Resolves once the window can be typed in. */
export async function openPage(browser: Browser, url: string): Promise<Page> {
  const page = await newPage(browser);
  await page.goto(url);
  await composer(page).focus();
  return page;
}
