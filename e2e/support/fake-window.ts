import { createClient } from "../../app/contract/client.ts";
import type { Screen, ScreenEvent } from "../../app/contract/screen.ts";
import type { Rig } from "./in-process.ts";
import { act, results } from "./screen.ts";

export const BLANK: Screen = { page: "Chat", guidance: [], sections: [], actions: [], values: [], hasTerminal: false };
/** The window below takes an action's name for the call to make, as a careless declaration might. */
export const making = (name: string, input: object) => act([name, input]);
export const schedule = (more = {}) =>
  making("licks.saveSchedule", { name: "brief", schedule: "@yearly", isNew: true, ...more });

/** A window that does whatever it is asked. */
export function openWindow(rig: Rig, screen: Screen | null = BLANK, to?: string) {
  const asked = Promise.withResolvers<ScreenEvent>();
  const requests: string[] = [];
  const client = createClient({
    send: (message) => connection.receive(message),
    async onEvent(event) {
      if (event.type !== "screen") return;
      const { id, request } = event;
      requests.push(request.to);
      asked.resolve(event);
      if (!screen) return;
      const acting =
        request.to === "act" && client.call("screen.call", { id, name: request.name, input: request.input });
      const reply = await Promise.resolve(acting).then(
        () => ({ screen }),
        ({ message }) => ({ error: message }),
      );
      client.call("screen.reply", { id, ...reply }).catch(() => {});
    },
  });
  const connection = rig.parlor().connect(client.receive);

  async function send(page = "Chat", more = {}) {
    const requestId = crypto.randomUUID();
    await client.call("screen.offer", { requestId, page });
    return (await client.call("agent.send", { to, text: "Go", requestId, ...more })).input;
  }

  async function play(step: Parameters<Rig["model"]["script"]>[0], allowed?: boolean) {
    rig.model.script(step);
    const input = await send();
    if (allowed !== undefined) {
      const asked = await rig.event(({ type }) => type === "asked");
      if (asked.type === "asked") await rig.call("pending.settle", { id: asked.pending.id, allowed });
    }
    await rig.outcome(input);
    return lastResult(rig);
  }

  return { client, send, play, requests, asked: asked.promise, close: connection.close };
}

export const lastResult = (rig: Rig) => results(rig.model).at(-1);
export const schedules = async (rig: Rig) => (await rig.call("licks.list", {})).cron.map(({ name }) => name);
