// Builds Parlor when npm makes a package of this folder, for `npm pack` or to install a git URL.
// npm also calls this after every install in a checkout, and then it does nothing.
const { spawnSync } = require("node:child_process");

/** They describe the command that wants the package, and would send the install and the build elsewhere. */
const OF_THE_CALLER =
  /^(npm_package_resolved|npm_config_(global|(global_|local_)?prefix|location|dry_run|allow_scripts)|PARLOR_DIST)$/i;

// Set only for a folder that is being packed. The install below does not get it, so this never calls itself.
if (process.env.npm_package_resolved) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THE_CALLER.test(name)));
  // Onto stderr: stdout is kept for the name that `npm pack` prints.
  process.exitCode = spawnSync("npm run build", { shell: true, env, stdio: ["ignore", 2, 2] }).status ?? 1;
}
