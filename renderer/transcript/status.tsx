import { RotateCw } from "lucide-react";
import type { Activity, Agent, RetryCountdown } from "../../app/contract/agents.ts";
import { useDrawnChat } from "../chat/chat-store.ts";
import { flavourOf } from "../cones/flavour.ts";
import { useConnection } from "../host/connection.ts";
import { useNotificationPermission } from "../questions/notifications.ts";
import { LinkButton } from "../ui/link-button.tsx";
import { useNow } from "../ui/use-now.ts";
import { duration } from "../ui/wording.ts";
import { WAITING } from "./waiting.ts";

/** The last row: what the agent is doing, or room above the composer. */
export function Status({ agent }: { agent: Agent }) {
  const startedAt = useDrawnChat(({ chat }) => chat?.activity?.startedAt);
  const retry = useDrawnChat(({ chat }) => chat?.activity?.retry);
  const waitsFor = useDrawnChat(({ chat }) => chat?.activity?.waitsFor);
  const online = useConnection() === "online";
  if (startedAt === undefined) return <div className="h-8" />;
  return (
    <div className="flex min-h-13.5 gap-2 pt-1.5 pb-7 text-faint text-sm tabular-nums">
      {retry && online ? (
        <Countdown key={retry.at} retry={retry} />
      ) : (
        <>
          <span className="grid h-5 w-3.5 place-items-center">
            <span
              className={`size-2.5 rounded-full ${!online ? "grayscale" : startedAt === null || waitsFor ? "" : "animate-breathe"}`}
              style={{ background: flavourOf(agent) }}
            />
          </span>
          {online ? <Standing startedAt={startedAt} waitsFor={waitsFor ?? null} /> : "Waiting for Parlor"}
        </>
      )}
    </div>
  );
}

function Standing({ startedAt, waitsFor }: Pick<Activity, "startedAt" | "waitsFor">) {
  if (startedAt === null) return <WaitingForUser />;
  return waitsFor ? `${WAITING[waitsFor].words}. ${WAITING[waitsFor].why}` : <Elapsed since={startedAt} />;
}

function WaitingForUser() {
  const [permission, askPermission] = useNotificationPermission();
  return (
    <span>
      Waiting for you
      {permission === "default" && (
        <LinkButton className="ml-2.5" onClick={askPermission}>
          Notify me next time
        </LinkButton>
      )}
    </span>
  );
}

function Elapsed({ since }: { since: number }) {
  return <span>Working · {duration(useNow() - since)}</span>;
}

function Countdown({ retry }: { retry: RetryCountdown }) {
  const leftMs = retry.at - useNow();
  return (
    <>
      <RotateCw className="mt-0.75 size-3.5 text-warning" />
      <p className="wrap-anywhere">
        <span role="timer" className="text-warning">
          {leftMs > 0 ? `Retrying in ${duration(leftMs)}` : "Retrying now"} ({retry.attempt} of {retry.attempts}).
        </span>{" "}
        {retry.reason}
      </p>
    </>
  );
}
