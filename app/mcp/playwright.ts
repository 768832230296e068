import { existsSync } from "node:fs";
import { PLAYWRIGHT_PACKAGE } from "../contract/mcp.ts";

/** Playwright finds Google's Chrome by itself, and nothing else. */
const CHROMES = ["/opt/google/chrome/chrome", "/Applications/Google Chrome.app"];
const CHROMIUMS = [
  ...["/usr/bin/chromium", "/usr/bin/chromium-browser", "/snap/bin/chromium"],
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

/** Each agent gets a browser of its own, which keeps nothing on disk. */
export function playwrightPreset() {
  const chromium = CHROMES.some(existsSync) ? undefined : CHROMIUMS.find(existsSync);
  const args = ["-y", PLAYWRIGHT_PACKAGE, "--isolated", ...(chromium ? ["--executable-path", chromium] : [])];
  return { command: "npx", args, perAgent: true };
}
