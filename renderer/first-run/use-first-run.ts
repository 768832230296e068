import { useState } from "react";
import { useChat } from "../chat/chat-store.ts";
import { useHost } from "../host/host-store.ts";

/**
 * A home is new when the window opens on no provider and one cone with nothing said.
 * `active` is null for the moment that takes to find out, and stays true until the last step is done.
 */
export function useFirstRun() {
  const bare = useHost((host) => host.providers.length === 0 && host.agents.length === 1);
  const unused = useChat(({ chat, problem }) => (chat ? chat.entries.length === 0 : problem ? false : null));
  const [active, setActive] = useState(bare ? null : false);
  if (active === null && unused !== null) setActive(unused);
  return { active, finish: () => setActive(false) };
}
