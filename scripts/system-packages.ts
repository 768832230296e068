// Installs the programs that the tests need as root, and otherwise names the command that does.
import { spawnSync } from "node:child_process";
import { findChromium, findOnPath } from "./find-program.ts";

const INSTALL_COMMANDS = {
  "apt-get": "apt-get update -qq && apt-get install -y -qq --no-install-recommends",
  dnf: "dnf install -y",
  pacman: "pacman -S --needed --noconfirm",
  zypper: "zypper install -y",
};

const missing = [
  ...(findChromium() ? [] : ["chromium"]),
  ...(process.platform !== "linux" || findOnPath("bwrap") ? [] : ["bubblewrap"]),
].join(" ");

if (missing) {
  const install = Object.entries(INSTALL_COMMANDS).find(([program]) => findOnPath(program))?.[1];
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  if (!install) console.error(`The tests need these programs: ${missing}.`);
  else if (process.getuid?.() === 0) spawnSync(`${install} ${missing}`, { shell: true, stdio: "inherit", env });
  else console.error(`The tests need system packages. Run:\n  sudo sh -c '${install} ${missing}'`);
}

if (!findChromium()) {
  console.error("Chromium was not found. If Chromium or Chrome is somewhere else, set PARLOR_CHROMIUM to its path.");
  process.exitCode = 1;
}
