import type { Agent } from "../../app/contract/agents.ts";
import { Composer } from "../composer/composer.tsx";
import { AgendaBar } from "../memory/agenda-bar.tsx";
import { DroppedNote, EmptyScoop } from "../scoops/scoop-notes.tsx";
import { isStarting } from "../scoops/starting.ts";
import { Button } from "../ui/button.tsx";
import { deferred } from "../ui/deferred.tsx";
import { Splash } from "../ui/splash.tsx";
import { Announcer } from "./announcer.tsx";
import { loadChat, useChat } from "./chat-store.ts";
import { EmptyChat } from "./empty-chat.tsx";

const Transcript = deferred(async () => (await import("../transcript/transcript.tsx")).Transcript);

export function ChatPage({ agent }: { agent: Agent }) {
  return (
    <>
      <AgendaBar agent={agent.id} />
      <div className="relative min-h-0 flex-1">
        <Conversation agent={agent} />
      </div>
      {agent.scoop && agent.archived ? <DroppedNote agent={agent} /> : <Composer agent={agent} />}
      <Announcer agent={agent} />
    </>
  );
}

function Conversation({ agent }: { agent: Agent }) {
  const problem = useChat((store) => store.problem);
  const epoch = useChat(({ chat }) => chat?.epoch);
  const empty = useChat(
    ({ chat }) => chat?.entries.every(({ kind }) => kind === "agenda") && chat.earlier === null && !chat.activity,
  );

  if (problem)
    return (
      <Splash title="This conversation could not be opened" text={problem}>
        <Button onClick={loadChat}>Try again</Button>
      </Splash>
    );
  if (agent.scoop && (empty || isStarting(agent))) return <EmptyScoop agent={agent} />;
  if (epoch === undefined) return null;
  return empty ? <EmptyChat agent={agent} /> : <Transcript key={epoch} agent={agent} />;
}
