import { expect, test, vi } from "vitest";
import { CHAT_VIEWS, showChat, useChat } from "./chat-store.ts";

const pages = vi.hoisted(() => []);
vi.mock("../ui/typing.ts", () => ({ isTyping: () => false }));
vi.mock("../host/connection.ts", () => ({
  call: async (name, { to }) =>
    name === "chat.page" ? new Promise((answer) => pages.push({ to, answer })) : { entries: [{ id: 9 }], earlier: 8 },
}));

test("a page is asked for once, and one still on its way to another chat neither holds it up nor lands in it", async () => {
  const [{ loadChat, loadPage }] = CHAT_VIEWS;
  const loading = [];
  for (const agent of ["cone", "cone-2"]) {
    showChat(agent);
    await loadChat();
    loading.push(loadPage("earlier"), loadPage("earlier"));
  }
  expect(pages.map(({ to }) => to)).toEqual(["cone", "cone-2"]);
  for (const [index, { answer }] of pages.entries()) answer({ entries: [{ id: index + 1 }], earlier: null });
  await Promise.all(loading);
  expect(useChat.getState().chat).toMatchObject({ entries: [{ id: 2 }, { id: 9 }], earlier: null });
});
