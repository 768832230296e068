// Electron's main process: it hosts the engine and shows the window.
import { mkdirSync } from "node:fs";
import { enableCompileCache } from "node:module";
import { join } from "node:path";
import { app, dialog, Menu, powerMonitor, shell } from "electron";
import type { HostAbilities } from "../../app/abilities.ts";
import { EXIT } from "../../app/cli/exit.ts";
import { messageOf } from "../../app/contract/errors.ts";
import { locateHome } from "../../app/home.ts";
import { isDamage } from "../../app/store/storage-error.ts";
import { declareAppScheme, keepChromiumOffline, serveAppScheme } from "./app-scheme.ts";
import { bridgeWindows } from "./bridge.ts";
import { keyCipher } from "./key-cipher.ts";
import { wasStartedAtLogin } from "./login-item.ts";
import { buildMenu } from "./menu.ts";
import { notify } from "./notify.ts";
import { keepTray } from "./tray.ts";
import { denyPermissions, pickFolder, showWindow } from "./window.ts";

/** As in electron-builder.yml. */
const APP_ID = "app.parlor.desktop";

/** Everything before the first `await` has to happen before Electron is ready. */
async function start(): Promise<void> {
  const home = locateHome(process.env);
  // Electron's single-instance lock goes by this folder, so each home gets one app.
  const profile = join(home.private, "electron");
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  app.setName("Parlor");
  // Windows shows notifications only under the id of the installer's shortcut.
  if (process.platform === "win32") app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  app.setPath("userData", profile);
  if (!app.requestSingleInstanceLock()) {
    console.error("Parlor is already running for this home, so its window comes forward.");
    return app.exit(EXIT.failed);
  }
  declareAppScheme();
  keepChromiumOffline();
  Menu.setApplicationMenu(buildMenu(home));
  enableCompileCache(join(profile, "compile-cache"));
  const [{ startHost }] = await Promise.all([import("../host.ts"), app.whenReady()]);

  // An installed app is started in whatever folder the system likes.
  const cwd = app.isPackaged ? home.user : process.cwd();
  const abilities: HostAbilities = {
    keyCipher: await keyCipher(),
    pickFolder,
    openInBrowser: (url) => shell.openExternal(url),
    notify: (notice) => notify(notice, () => show()),
  };
  const host = await startHost(cwd, abilities).catch(async (error: unknown) => {
    if (!isDamage(error)) throw error;
    const { offerRecovery } = await import("./offer-recovery.ts");
    return (await offerRecovery(home)) ? startHost(cwd, abilities) : undefined;
  });
  if (!host) return app.exit(EXIT.failed);
  app.once("will-quit", (event) => {
    event.preventDefault();
    void host.close().finally(() => app.exit(EXIT.done));
  });
  powerMonitor.on("resume", host.licks.cron.look);

  serveAppScheme(host);
  denyPermissions();
  bridgeWindows(host);
  const show = (): void => showWindow(host.log);
  app.on("second-instance", show);
  app.on("activate", show);
  const isInTray = keepTray(host, show);
  app.on("window-all-closed", () => {
    if (process.platform !== "darwin" && !isInTray()) app.quit();
  });
  if (!isInTray() || !wasStartedAtLogin()) show();
  host.warmUp();
}

// Not awaited: Electron becomes ready only once this module has finished.
start().catch((error: unknown) => {
  console.error(messageOf(error));
  dialog.showErrorBox("Parlor could not start", messageOf(error));
  app.exit(EXIT.failed);
});
