import { CHAT_VIEWS, showChat } from "./chat/chat-store.ts";
import { resumeSending } from "./composer/drafts.ts";
import { stayConnected } from "./host/connection.ts";
import { agentOnScreen, applyHostEvent, loadHost, useHostStore } from "./host/host-store.ts";
import { licksChanged } from "./licks/lick-changes.ts";
import { noteMcpChange } from "./mcp/mcp-changes.ts";
import { noteMemoryChange } from "./memory/memory-store.ts";
import { loadModels } from "./models/model-store.ts";
import { notifyOf } from "./questions/notifications.ts";
import { noteRefineChange } from "./refine/refine-changes.ts";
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
      if (event.type === "refinements") noteRefineChange();
      if (event.type === "mcp") noteMcpChange();
      if (event.type === "memories") noteMemoryChange();
      if (event.type === "licks" || event.type === "problems") licksChanged();
      notifyOf(event);
    },
    async reload() {
      const chats = CHAT_VIEWS.map((view) => view.loadChat());
      const [host] = await Promise.all([loadHost(), watchDoings(), loadSprinkles(), ...chats]);
      licksChanged();
      noteRefineChange();
      for (const agent of host.agents) if (!agent.zone) void resumeSending(agent);
    },
  });
}
