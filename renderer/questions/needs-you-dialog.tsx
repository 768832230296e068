import { CircleAlert } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { noticeOf, noticeText } from "../../app/contract/notices.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import { focusComposer } from "../composer/drafts.ts";
import { flavourOf } from "../cones/flavour.ts";
import { byId } from "../host/agent-lookups.ts";
import { useHost } from "../host/host-store.ts";
import { openAgent } from "../scoops/scoop-actions.ts";
import { ScoopMark } from "../scoops/scoop-mark.tsx";
import { closeOverlay } from "../shell/view-store.ts";
import { ConeMark } from "../ui/cone-mark.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { InBatches } from "../ui/in-batches.tsx";
import { useNow } from "../ui/use-now.ts";
import { duration } from "../ui/wording.ts";
import { needsOf } from "./needs.ts";

export function NeedsYouDialog() {
  const host = useHost((host) => host);
  const needs = needsOf(host);
  const now = useNow();
  const leaving = useRef(false);

  function open(agent: string) {
    leaving.current = true;
    closeOverlay();
    void openAgent(agent).then(focusComposer);
  }

  return (
    <Dialog list title="Needs you" returnsFocus={() => !leaving.current} onClose={closeOverlay}>
      {needs.length === 0 && <p className="px-5 py-10 text-center text-muted text-sm">Nothing is waiting for you.</p>}
      <ul data-private className="overflow-y-auto p-2 empty:hidden">
        <InBatches>
          {needs.map(({ agent, pending }) => {
            const { title, body } = pending
              ? noticeOf(numberedName(agent), pending.question)
              : {
                  title: `${numberedName(agent)} ${agent.status === "failed" ? "has failed" : "is held"}`,
                  body: noticeText(agent.halted ?? ""),
                };
            const cone = agent.scoop && byId(host.agents).get(agent.scoop.cone);
            return (
              <li key={pending?.id ?? agent.id}>
                <button
                  type="button"
                  className="flex w-full items-center gap-3 rounded-md px-3 py-2 text-left text-sm -outline-offset-2 hover:bg-hover"
                  onClick={() => open(agent.id)}
                  onKeyDown={moveByArrow}
                >
                  {agent.scoop ? (
                    <ScoopMark agent={agent} className="size-7 shrink-0 p-1" />
                  ) : (
                    <ConeMark flavour={flavourOf(agent)} className="size-7 shrink-0" />
                  )}
                  <span className="min-w-0 flex-1">
                    <span className="block truncate font-medium">
                      {title} {cone && <span className="font-normal text-faint">in {cone.name}</span>}
                    </span>
                    <span className="wrap-anywhere line-clamp-2 text-muted">{body}</span>
                  </span>
                  {pending ? (
                    <span className="shrink-0 text-faint text-xs tabular-nums">{duration(now - pending.askedAt)}</span>
                  ) : (
                    <CircleAlert className="text-danger" />
                  )}
                </button>
              </li>
            );
          })}
        </InBatches>
      </ul>
    </Dialog>
  );
}

function moveByArrow(event: KeyboardEvent<HTMLElement>) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const row = event.currentTarget.parentElement;
  (event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling)?.querySelector("button")?.focus();
}
