import { defineConfig } from "@playwright/test";
import type { Options } from "./e2e/support/fixtures.ts";
import { findElectron, hasDisplay } from "./main/electron-binary.ts";
import { findChromium } from "./scripts/find-program.ts";

const electron = { name: "electron", testDir: "e2e/window", use: { shell: "electron" as const } };

export default defineConfig<Options>({
  testMatch: "*.spec.ts",
  globalSetup: "./e2e/support/build-first.ts",
  // A run clears this folder first, so one with its own build keeps its own results too.
  outputDir: process.env.PARLOR_DIST ? `${process.env.PARLOR_DIST}/test-results` : "test-results",
  fullyParallel: true,
  workers: "100%",
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous: tests wait for events, so these only bound a failure on a loaded machine.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1200, height: 800 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
  projects: [
    // First, because it has the longest tests.
    { name: "packaging", testDir: "e2e/packaging" },
    { name: "browser", testDir: "e2e/window" },
    { name: "hosts", testDir: "e2e/hosts" },
    ...(findElectron() && hasDisplay() ? [electron] : []),
  ],
});
