export interface PageEnd {
  /** Set by the test's process. */
  standInSendPort(channel: string): Promise<number>;
  standInPost(port: number, data: unknown): Promise<void>;
  standInPorts: Map<number, MessagePort>;
}

/**
 * Runs in the page, before its scripts, and gives the preload what a sandboxed one gets: `require("electron")` and
 * little else. It is sent there as text, so it uses nothing from outside itself.
 */
export function runPreload(preload: (require: (name: string) => unknown, process: object) => void): void {
  const end = window as unknown as PageEnd;
  end.standInPorts = new Map();
  const electron = {
    contextBridge: {
      exposeInMainWorld: (name: string, api: object) =>
        Object.defineProperty(window, name, { value: Object.freeze({ ...api }) }),
    },
    ipcRenderer: {
      async postMessage(channel: string, _message: unknown, [port]: [MessagePort]) {
        const id = await end.standInSendPort(channel);
        end.standInPorts.set(id, port);
        port.onmessage = ({ data }) => end.standInPost(id, data);
      },
    },
  };
  const require = (name: string) => {
    if (name !== "electron") throw new Error(`A sandboxed preload cannot require ${name}.`);
    return electron;
  };
  preload(require, { platform: "linux" });
}
