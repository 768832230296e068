import { Eraser, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { messageOf } from "../../app/contract/errors.ts";
import type { ZonePage } from "../../app/contract/zones.ts";
import { Announcer } from "../chat/announcer.tsx";
import { ChatView, zoneChat } from "../chat/chat-store.ts";
import { stopAgent } from "../composer/stop.ts";
import { call, useConnection } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { useDrivers } from "../screen/driver.ts";
import { Transcript } from "../transcript/transcript.tsx";
import { IconButton } from "../ui/button.tsx";
import { ProblemLine } from "../ui/form.tsx";
import { belongsToIme } from "../ui/keys.tsx";
import { attempt } from "../ui/toasts.tsx";
import { EmptyZone } from "./empty-zone.tsx";
import { useZonesShown } from "./shown.ts";
import { ZoneComposer } from "./zone-composer.tsx";

/** The active cone's zone on a page. It is opened again after Clear, in any window, and after a lost connection. */
function useZone(page: ZonePage) {
  const cone = useHost((host) => host.activeCone);
  const agent = useHost(({ zones }) => zones.find(({ zone }) => zone?.page === page && zone.cone === cone));
  const online = useConnection() === "online";
  const [problem, setProblem] = useState<string>();
  const id = agent?.id;

  useEffect(() => {
    setProblem(undefined);
    if (online) call("zones.open", { cone, page }).catch((error) => id || setProblem(messageOf(error)));
  }, [cone, page, online, id]);

  useEffect(() => {
    if (!id) return undefined;
    zoneChat.showChat(id);
    return () => {
      zoneChat.showChat(null);
      // It has lost its page, and its questions would have nowhere to show. A plain answer may still finish.
      if (useDrivers.getState().includes(id)) call("agent.stop", { to: id }).catch(() => {});
    };
  }, [id]);

  return { agent, problem: online || agent ? problem : "This opens as soon as Parlor is back." };
}

export function ZonePanel({ page, onClose }: { page: ZonePage; onClose(): void }) {
  const { agent, problem } = useZone(page);
  const isEmpty = zoneChat.useChat(({ chat }) => !chat?.entries.length);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape" || belongsToIme(event.nativeEvent)) return;
    // Otherwise it would also close the page.
    event.stopPropagation();
    if (agent?.status === "working") void stopAgent(agent);
    else onClose();
  }

  async function clear({ id }: Agent) {
    await attempt(call("zones.clear", { to: id }));
    useZonesShown.setState({ wantsFocus: true });
  }

  return (
    <aside
      aria-label="Side conversation"
      data-zone={agent?.id ?? ""}
      onKeyDown={onKeyDown}
      className="flex max-roomy:h-[55%] roomy:w-96 shrink-0 flex-col max-roomy:border-t roomy:border-l bg-canvas [&_.column]:px-2"
    >
      <div className="flex h-10 roomy:h-11.25 shrink-0 items-center gap-0.5 border-b bg-sunken pr-3 pl-5">
        <h3 className="flex-1 font-medium text-muted text-sm">Sees only this page</h3>
        {agent && !isEmpty && <IconButton icon={Eraser} label="Clear the conversation" onClick={() => clear(agent)} />}
        <IconButton icon={X} label="Close the conversation" onClick={onClose} />
      </div>
      <ChatView value={zoneChat}>
        <div className="relative min-h-0 flex-1">
          <Conversation page={page} agent={agent} problem={problem} />
        </div>
        {agent && <ZoneComposer agent={agent} />}
        {agent && <Announcer agent={agent} />}
      </ChatView>
    </aside>
  );
}

function Conversation({ page, agent, problem }: { page: ZonePage; agent?: Agent; problem?: string }) {
  const trouble = zoneChat.useChat((store) => store.problem) ?? problem;
  const epoch = zoneChat.useChat(({ chat }) => (chat?.agent === agent?.id ? chat?.epoch : undefined));
  const isEmpty = zoneChat.useChat(({ chat }) => chat?.entries.length === 0);
  if (trouble)
    return (
      <div className="p-3">
        <ProblemLine text={trouble} />
      </div>
    );
  if (!agent || epoch === undefined) return null;
  return isEmpty ? <EmptyZone page={page} agent={agent} /> : <Transcript key={epoch} agent={agent} />;
}
