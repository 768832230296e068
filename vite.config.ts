import { join } from "node:path";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import manifest from "./package.json" with { type: "json" };
import { DIST, ROOT } from "./scripts/folders.ts";
import { notices } from "./scripts/notices.ts";

/** The first versions with `light-dark()`, which the theme's previews need unconverted. */
const CSS_TARGET = ["chrome123", "firefox128", "safari17.5"];

/** Node starts it a sixth sooner than modules. */
const COMMON_JS = { format: "cjs", strict: true, comments: false } as const;

/** Has V8 compile a whole file as it loads, off the main thread. For popups, that takes a third off the first opening. */
const EAGER = "//# allFunctionsCalledOnLoad";

const licences = notices();

export default defineConfig({
  root: join(ROOT, "renderer"),
  // The window is served under a token's path, and from app:// on the desktop.
  base: "./",
  logLevel: "warn",
  plugins: [react(), tailwindcss(), licences.forBundles],
  build: { emptyOutDir: true, reportCompressedSize: false },
  // The highlighter is a worker that loads each language when it first meets it.
  worker: { format: "es", plugins: () => [licences.forWorkers] },
  // The files that Node itself loads. Their `module` twins have other exports.
  resolve: { alias: [{ find: /^@xterm\/(addon-serialize|addon-unicode11)$/, replacement: "@xterm/$1/lib/$1.js" }] },
  builder: {},
  environments: {
    client: {
      build: {
        outDir: join(DIST, "window"),
        chunkSizeWarningLimit: 1024,
        modulePreload: { polyfill: false },
        rolldownOptions: {
          output: { postBanner: ({ moduleIds }) => (moduleIds.some((id) => id.includes("@base-ui")) ? EAGER : "") },
        },
        cssTarget: CSS_TARGET,
      },
    },

    node: {
      consumer: "server",
      resolve: { noExternal: true, external: ["electron", ...Object.keys(manifest.dependencies)] },
      define: {
        // Bundled, ws would take the empty stand-ins for its optional native add-ons for the real ones.
        "process.env.WS_NO_BUFFER_UTIL": "true",
        "process.env.WS_NO_UTF_8_VALIDATE": "true",
        // unpdf tries it, to find optional fonts that are not installed.
        "import.meta.resolve": "undefined",
      },
      build: {
        outDir: join(DIST, "node"),
        // Commands that only talk to a host run on whichever Node started them.
        target: "node20",
        copyPublicDir: false,
        rolldownOptions: {
          input: {
            parlor: join(ROOT, "main/parlor.ts"),
            desktop: join(ROOT, "main/desktop/main.ts"),
            "snapshot-process": join(ROOT, "app/backup/snapshot-process.ts"),
            "pty-host": join(ROOT, "app/terminals/pty-host.ts"),
            "schema-worker": join(ROOT, "app/one-shots/schema-worker.ts"),
            "markdown-worker": join(ROOT, "app/web/markdown-worker.ts"),
            "pdf-worker": join(ROOT, "app/tools/pdf-worker.ts"),
          },
          // One flat folder, so that `import.meta.dirname` means the same in every chunk.
          output: { ...COMMON_JS, entryFileNames: "[name].cjs", chunkFileNames: "[name]-[hash].cjs" },
        },
      },
    },

    // Scripts run `agent` in loops, and a single file starts soonest.
    agent: {
      consumer: "server",
      resolve: { noExternal: true },
      build: {
        outDir: join(DIST, "agent"),
        target: "node20",
        copyPublicDir: false,
        rolldownOptions: {
          input: join(ROOT, "main/agent.ts"),
          output: { ...COMMON_JS, entryFileNames: "agent.cjs", codeSplitting: false },
        },
      },
    },

    // What each sprinkle and dip starts with. A classic script, so that it runs before the page's own.
    frame: {
      consumer: "client",
      build: {
        outDir: join(DIST, "frame"),
        copyPublicDir: false,
        cssCodeSplit: false,
        cssTarget: CSS_TARGET,
        rolldownOptions: {
          input: join(ROOT, "renderer/sprinkles/frame/runtime.ts"),
          // Strict, or a page could reach the runtime's own functions through `caller`.
          output: { format: "iife", strict: true, entryFileNames: "runtime.js", assetFileNames: "[name][extname]" },
        },
      },
    },

    preload: {
      consumer: "server",
      resolve: { noExternal: true, external: ["electron"] },
      build: {
        outDir: join(DIST, "preload"),
        copyPublicDir: false,
        rolldownOptions: {
          input: join(ROOT, "preload/preload.ts"),
          // A sandboxed preload is a single CommonJS file.
          output: { format: "cjs", entryFileNames: "preload.cjs" },
        },
      },
    },
  },
});
