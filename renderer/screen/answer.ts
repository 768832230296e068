import { messageOf } from "../../app/contract/errors.ts";
import type { ScreenEvent, ScreenReply } from "../../app/contract/screen.ts";
import { isZone } from "../../app/contract/zones.ts";
import type { Call } from "../actions/declarations.ts";
import { call, useConnection } from "../host/connection.ts";
import { act } from "./act.ts";
import { useDrivers } from "./driver.ts";
import { highlight } from "./highlight.ts";
import { look, pageOf, wholeWindow } from "./look.ts";
import { goBack, openPage } from "./navigate.ts";
import { restPointer } from "./pointer.ts";
import { readTerminal } from "./terminal.ts";
import "../settings/theme-action.ts";
import "./screen.css";

/** Each is aborted when its agent's turn ends, so that a step which was still waiting is not taken after Stop. */
const turns = new Map<string, AbortController>();

function turnOf(agent: string): AbortSignal {
  const turn = turns.get(agent) ?? new AbortController();
  useDrivers.setState([...turns.set(agent, turn).keys()], true);
  return turn.signal;
}

function letGo(agent: string): void {
  turns.get(agent)?.abort();
  turns.delete(agent);
  useDrivers.setState([...turns.keys()], true);
}

useConnection.subscribe(() => [...turns.keys()].map(letGo));

async function carryOut({ id, agent, request }: ScreenEvent): Promise<ScreenReply | undefined> {
  const turn = turnOf(agent);
  const view = isZone(agent) ? () => pageOf(agent) : wholeWindow;
  const asAgent = ((name, input) => call("screen.call", { id, name, input })) as Call;
  const chooseTab = async (tab: string | undefined) =>
    void (tab && (await act(view, { name: "tab", input: tab }, asAgent, turn)));
  switch (request.to) {
    case "look":
      // Every tool ends with a look, and then the model thinks.
      restPointer(turn);
      return { screen: look(view()) };
    case "read-terminal":
      return { text: readTerminal(view().root) };
    case "highlight":
      return { text: await highlight(view(), request.target, request.after) };
    case "act":
      return void (await act(view, request, asAgent, turn));
    case "navigate":
      await openPage(request.page, turn);
      return chooseTab(request.tab);
    case "go-back":
      return chooseTab((await goBack(turn)).tab);
    case "let-go":
      return undefined;
  }
}

/** Does what the host asks for an agent, and tells it how that went. */
export async function answer(event: ScreenEvent): Promise<void> {
  if (event.request.to === "let-go") return letGo(event.agent);
  const reply = await carryOut(event).catch((error) => ({ error: messageOf(error) }));
  // Without a connection, the host has already told the agent so.
  await call("screen.reply", { id: event.id, ...reply }).catch(() => {});
}
