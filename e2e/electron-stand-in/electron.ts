// What the built main process gets when it imports "electron".
import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import type {
  CustomScheme,
  Dialog,
  MenuItemConstructorOptions,
  MessageBoxOptions,
  OpenDialogOptions,
  Protocol,
  Shell,
} from "electron";
import { afterReady, beforeReady, demand, notify, strict } from "./rules.ts";

export { BrowserWindow } from "./browser-window.ts";
export { Notification } from "./notification.ts";
export { safeStorage } from "./safe-storage.ts";
export { nativeImage, Tray } from "./tray.ts";

/** What the app has set up, with Electron's defaults until it does. */
export const setUp = {
  switches: [] as string[],
  schemes: [] as CustomScheme[],
  handlers: new Map<string, (request: Request) => Response | Promise<Response>>(),
  checkPermission: (_contents: null, _permission: string) => true,
  requestPermission: (_contents: null, _permission: string, answer: (granted: boolean) => void) => answer(true),
  /** What the person will choose in the next folder dialog. */
  chosenFolders: [] as string[],
};

class App extends EventEmitter {
  readonly isPackaged = false;
  readonly commandLine = {
    appendSwitch(name: string, value: string): void {
      beforeReady("app.commandLine.appendSwitch");
      setUp.switches.push(`--${name}=${value}`);
    },
  };
  #locked = false;

  whenReady = () => once(this, "ready");
  setName = () => beforeReady("app.setName");
  getAppPath = () => process.cwd();
  exit = (code: number) => process.exit(code);

  setPath(_name: string, path: string): void {
    beforeReady("app.setPath");
    demand(existsSync(path), "app.setPath needs a folder that exists");
    demand(!this.#locked, "the single-instance lock was taken in the folder that this replaces");
  }

  requestSingleInstanceLock(): boolean {
    this.#locked = true;
    return true;
  }

  quit(): void {
    const event = new Event("will-quit", { cancelable: true });
    this.emit("will-quit", event);
    if (!event.defaultPrevented) this.exit(0);
  }
}

export const app = new App();
export const ipcMain = new EventEmitter();
export const power = new EventEmitter();
export const powerMonitor = strict("powerMonitor", {
  on(event: string, listener: () => void) {
    afterReady("powerMonitor");
    power.on(event, listener);
  },
});
export const nativeTheme = strict("nativeTheme", { shouldUseDarkColors: false });

export const protocol = strict("protocol", {
  registerSchemesAsPrivileged(schemes) {
    beforeReady("protocol.registerSchemesAsPrivileged");
    setUp.schemes = schemes;
  },
  handle(name, handler) {
    afterReady("protocol.handle");
    const privileges = setUp.schemes.find(({ scheme }) => scheme === name)?.privileges;
    demand(privileges?.standard && privileges.secure, `${name}: must be standard and secure to serve a page`);
    setUp.handlers.set(name, handler);
  },
} satisfies Partial<Protocol>);

export const session = strict("session", {
  get defaultSession() {
    afterReady("session");
    return strict("defaultSession", {
      setPermissionCheckHandler: (checkPermission: unknown) => Object.assign(setUp, { checkPermission }),
      setPermissionRequestHandler: (requestPermission: unknown) => Object.assign(setUp, { requestPermission }),
    });
  },
});

export const Menu = strict("Menu", {
  buildFromTemplate: (template: MenuItemConstructorOptions[]) => template,
  setApplicationMenu: (menu: MenuItemConstructorOptions[]) =>
    demand(
      menu.some(({ role }) => role === "editMenu"),
      "copy and paste need the editMenu role",
    ),
});

export const dialog = strict("dialog", {
  showErrorBox: (_title, content) => notify({ type: "error-box", content }),
  /** The person presses the last button. */
  async showMessageBox(...args: unknown[]) {
    afterReady("dialog.showMessageBox");
    const { message, detail, buttons = ["OK"] } = args.at(-1) as MessageBoxOptions;
    notify({ type: "message-box", content: [message, detail, ...buttons].join("\n") });
    return { response: buttons.length - 1, checkboxChecked: false };
  },
  async showOpenDialog(...args: unknown[]) {
    afterReady("dialog.showOpenDialog");
    demand((args.at(-1) as OpenDialogOptions).properties?.includes("openDirectory"), "only folders are picked");
    const filePaths = setUp.chosenFolders.splice(0);
    return { canceled: filePaths.length === 0, filePaths };
  },
} satisfies Partial<Dialog>);

export const shell = strict("shell", {
  openExternal: async (url) => notify({ type: "opened-outside", url }),
} satisfies Partial<Shell>);
