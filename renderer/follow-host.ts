import { CHAT_VIEWS, showChat } from "./chat/chat-store.ts";
import { resumeSending } from "./composer/outgoing.ts";
import { noteAllChanged, noteChange } from "./host/changes.ts";
import { stayConnected } from "./host/connection.ts";
import { agentOnScreen, applyHostEvent, loadHost, useHostStore } from "./host/host-store.ts";
import { loadModels } from "./models/model-store.ts";
import { notifyOf } from "./questions/notifications.ts";
import { applyDoings, noteUnread, watchDoings } from "./scoops/scoop-store.ts";
import { isStarting } from "./scoops/starting.ts";
import { applySprinkles, loadSprinkles } from "./sprinkles/sprinkle-store.ts";

/** The one place where the host's state and events reach the window's stores. */
export function followHost(): void {
  useHostStore.subscribe((host, before) => {
    if (!host) return;
    const agent = agentOnScreen(host);
    showChat(agent && !isStarting(agent) ? agent.id : null);
    noteUnread(host, before);
    if (host.providers !== before?.providers) void loadModels();
  });

  stayConnected({
    onEvent(event) {
      if ("chat" in event) return void CHAT_VIEWS.map((view) => view.applyChatEvent(event));
      if (event.type === "screen") return void import("./screen/answer.ts").then(({ answer }) => answer(event));
      applyDoings(event);
      if (event.type !== "doings") applyHostEvent(event);
      if (event.type === "sprinkles") applySprinkles(event);
      if (event.type === "refinements" || event.type === "mcp" || event.type === "memories") noteChange(event.type);
      if (event.type === "licks" || event.type === "problems") noteChange("licks");
      notifyOf(event);
    },
    async reload() {
      const chats = CHAT_VIEWS.map((view) => view.loadChat());
      const [host] = await Promise.all([loadHost(), watchDoings(), loadSprinkles(), ...chats]);
      noteAllChanged();
      for (const agent of host.agents) if (!agent.zone) void resumeSending(agent);
    },
  });
}
