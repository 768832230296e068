import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{app,main,preload,renderer,e2e,scripts}/**/*.test.{ts,tsx}"],
    maxWorkers: "100%",
    // Generous: tests wait for events, so these only bound a failure on a loaded machine.
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
