import { messageOf } from "../../app/contract/errors.ts";
import type { ScreenEvent, ScreenReply } from "../../app/contract/screen.ts";
import { type Call, declaredOnScreen, frontLayer } from "../actions/declarations.ts";
import { call, useConnection } from "../host/connection.ts";
import { act } from "./act.ts";
import { useDrivers } from "./driver.ts";
import { highlight } from "./highlight.ts";
import { look, type View } from "./look.ts";
import { goBack, openPage } from "./navigate.ts";
import { removePointer, restPointer } from "./pointer.ts";
import { readTerminal } from "./terminal.ts";
import "../settings/theme-action.ts";
import "./screen.css";

const wholeWindow = (): View => ({ root: frontLayer(), declared: declaredOnScreen() });

function setDrivers(agents: string[]): void {
  useDrivers.setState(agents, true);
  if (agents.length === 0) removePointer();
}

useConnection.subscribe(() => setDrivers([]));

async function carryOut({ id, request }: ScreenEvent): Promise<ScreenReply | undefined> {
  const asAgent = ((name, input) => call("screen.call", { id, name, input })) as Call;
  const chooseTab = async (tab: string | undefined) => void (tab && (await act(wholeWindow, "tab", tab, asAgent)));
  switch (request.to) {
    case "look":
      // Every tool ends with a look, and then the model thinks.
      restPointer();
      return { screen: look(wholeWindow()) };
    case "read-terminal":
      return { text: readTerminal(frontLayer()) };
    case "highlight":
      return { text: await highlight(wholeWindow(), request.target, request.after) };
    case "act":
      return void (await act(wholeWindow, request.name, request.input, asAgent));
    case "navigate":
      await openPage(request.page);
      return chooseTab(request.tab);
    case "go-back":
      return chooseTab((await goBack()).tab);
    case "let-go":
      return undefined;
  }
}

/** Does what the host asks for an agent, and tells it how that went. */
export async function answer(event: ScreenEvent): Promise<void> {
  const others = useDrivers.getState().filter((agent) => agent !== event.agent);
  if (event.request.to === "let-go") return setDrivers(others);
  setDrivers([...others, event.agent]);
  const reply = await carryOut(event).catch((error) => ({ error: messageOf(error) }));
  // Without a connection, the host has already told the agent so.
  await call("screen.reply", { id: event.id, ...reply }).catch(() => {});
}
