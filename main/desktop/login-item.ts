import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { app } from "electron";
import type { Home } from "../../app/home.ts";

const HIDDEN = "--hidden";

export const wasStartedAtLogin = () =>
  process.argv.includes(HIDDEN) || (process.platform === "darwin" && app.getLoginItemSettings().wasOpenedAtLogin);

/** Electron does this for macOS and Windows. Linux desktops read a file. */
export function loginItem(home: Home): { isOn(): boolean; set(on: boolean): void } {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), HIDDEN];
  if (process.platform !== "linux") {
    return {
      isOn: () => app.getLoginItemSettings({ args }).openAtLogin,
      set: (openAtLogin) => app.setLoginItemSettings({ openAtLogin, args }),
    };
  }
  const path = join(process.env.XDG_CONFIG_HOME || join(home.user, ".config"), "autostart", "parlor.desktop");
  const command = ["env", `PARLOR_HOME=${home.root}`, process.env.APPIMAGE ?? process.execPath, ...args];
  return {
    isOn: () => existsSync(path),
    set(on) {
      if (!on) return rmSync(path, { force: true });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `[Desktop Entry]\nType=Application\nName=Parlor\nExec=${command.map(quoted).join(" ")}\n`);
    },
  };
}

/** A desktop entry is unescaped twice: as a string, and then as a command line. */
function quoted(argument: string): string {
  const inCommand = argument.replace(/["`$\\]/g, "\\$&").replaceAll("%", "%%");
  return `"${inCommand.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}"`;
}
