// Runs before the other scripts, on whichever Node the person has and with no package installed yet.
// Each npm script is looked up afresh, so the one that follows finds Node 24 in node_modules/.bin.
const { spawnSync } = require("node:child_process");
const { existsSync, readFileSync } = require("node:fs");

/** npm writes this last, so an interrupted install has none. */
const INSTALLED = "node_modules/.package-lock.json";

/** @type {(path: string) => Record<string, { version?: string, optional?: boolean }>} */
const packagesIn = (path) => JSON.parse(readFileSync(path, "utf8")).packages;

function matchesLockfile() {
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn("package-lock.json")).every(([path, { version, optional }]) =>
    installed[path] ? installed[path].version === version : optional || path === "",
  );
}

/** @param {string} command */
function npm(command) {
  console.error("Installing Parlor's packages…");
  // Onto stderr: stdout is kept for the address that `npm start` may print.
  const { status } = spawnSync(`npm ${command} --include=dev --no-audit --no-fund --loglevel=error`, {
    shell: true,
    stdio: ["inherit", 2, 2],
  });
  process.exitCode = status ?? 1;
}

if (!existsSync(INSTALLED)) npm("ci");
// Not `ci` again, which would delete the Node that is running this.
else if (!matchesLockfile()) npm("install --no-save");
