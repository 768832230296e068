// Runs on Node 20. The commands that host the engine move themselves to Node 24.
const { existsSync } = require("node:fs");
const { enableCompileCache } = require("node:module");
const { join, resolve } = require("node:path");

/** Where a built program is, ready to be loaded. */
module.exports = (file) => {
  const dist = resolve(process.env.PARLOR_DIST || join(__dirname, "../dist"));
  const program = join(dist, file);
  if (!existsSync(program)) {
    console.error("Parlor is not built yet. Run `npm run build` in its folder.");
    process.exit(1);
  }
  // Beside the code rather than in a shared temporary folder: only who can change the one can change the other.
  // Not in the desktop app, where a new file would break the seal of a signed bundle.
  if (!process.versions.electron) enableCompileCache?.(join(dist, "node/.compile-cache"));
  return program;
};
