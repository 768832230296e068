import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{app,main,preload,renderer,e2e,scripts}/**/*.test.{ts,tsx}"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
