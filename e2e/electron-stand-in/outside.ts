import { BrowserWindow, MessagePortMain } from "./browser-window.ts";
import { app, ipcMain, power, setUp } from "./electron.ts";
import { notifications } from "./notification.ts";
import { trays } from "./tray.ts";

const ports = new Map<number, MessagePortMain>();
const contents = () => BrowserWindow.getAllWindows()[0]?.webContents;

/** What Chromium, the system and the person can do to the app. The test's process calls these. */
export const outside = {
  async fetch(url: string) {
    const response = await setUp.handlers.get(new URL(url).protocol.slice(0, -1))?.(new Request(url));
    if (!response) throw new Error(`Nothing handles ${url}.`);
    const { status, headers } = response;
    return { status, headers: Object.fromEntries(headers), body: Buffer.from(await response.arrayBuffer()) };
  },

  /** `ipcRenderer.postMessage` with one port. */
  sendPort(channel: string, id: number, frame: { url: string; top: boolean }) {
    const port = new MessagePortMain(id);
    ports.set(id, port);
    const senderFrame = { url: frame.url, parent: frame.top ? null : {} };
    ipcMain.emit(channel, { sender: contents(), senderFrame, ports: [port] });
  },
  postToPort: (id: number, data: unknown) => ports.get(id)?.deliver(data),

  /** Returns whether the page got to go there. */
  navigate(url: string) {
    const event = Object.assign(new Event("will-navigate", { cancelable: true }), { url });
    contents()?.emit("will-navigate", event);
    return !event.defaultPrevented;
  },
  navigateFrame(url: string) {
    const event = Object.assign(new Event("will-frame-navigate", { cancelable: true }), { url, isMainFrame: false });
    contents()?.emit("will-frame-navigate", event);
    return !event.defaultPrevented;
  },
  openWindow: (url: string) => contents()?.windowOpenHandler({ url }).action === "allow",
  askPermission: async (name: string) =>
    setUp.checkPermission(null, name) || new Promise<boolean>((answer) => setUp.requestPermission(null, name, answer)),

  switches: () => setUp.switches,
  hang: () => void contents()?.emit("unresponsive"),
  chooseFolder: (path: string) => void setUp.chosenFolders.push(path),
  clickNotification: () => void [...notifications].at(-1)?.emit("click"),
  closeWindow() {
    BrowserWindow.getAllWindows()[0]?.close();
    app.emit("window-all-closed");
  },
  countWindows: () => BrowserWindow.getAllWindows().length,
  trayMenu: () => [...trays].flatMap(({ menu }) => menu.map(({ label, checked }) => ({ label, checked }))),
  clickInTray(label: string) {
    const item = [...trays].flatMap(({ menu }) => menu).find((item) => item.label === label);
    if (item?.click) Reflect.apply(item.click, item, []);
  },
  /** The wall clock has moved on, and the timers have not. */
  wakeFromSleep(sleptMs: number) {
    const now = Date.now;
    Date.now = () => now() + sleptMs;
    power.emit("resume");
  },
  startAgain: () => void app.emit("second-instance"),
};
