import { create } from "zustand";
import type { HostEvent } from "../../app/contract/events.ts";
import type { Doing } from "../../app/contract/scoops.ts";
import { call } from "../host/connection.ts";
import { agentOnScreen, type WindowState } from "../host/host-store.ts";
import { recall, remember } from "../ui/remembered.ts";

interface ScoopStore {
  doings: Record<string, Doing | undefined>;
  /** Live scoops that have finished something that was neither on screen nor seen on a card. */
  unread: string[];
}

export const useScoops = create<ScoopStore>(() => ({ doings: {}, unread: recall("unread", []) }));

export async function watchDoings(): Promise<void> {
  useScoops.setState({ doings: await call("scoops.watch", {}) });
}

export function applyDoings(event: HostEvent): void {
  const { doings } = useScoops.getState();
  if (event.type === "doings") useScoops.setState({ doings: { ...doings, ...event.doings } });
  if (event.type === "agent" && event.agent.status !== "working" && doings[event.agent.id]) {
    const { [event.agent.id]: _, ...others } = doings;
    useScoops.setState({ doings: others });
  }
}

export function noteUnread(host: WindowState, before: WindowState | null): void {
  const shown = agentOnScreen(host)?.id;
  const was = useScoops.getState().unread;
  const worked = new Set(before?.agents.flatMap(({ id, status }) => (status === "working" ? id : [])));
  const unread = host.agents.flatMap(({ id, scoop, status }) =>
    scoop && id !== shown && (was.includes(id) || (worked.has(id) && status !== "working")) ? id : [],
  );
  setUnread(unread);
}

export function markRead(scoop: string): void {
  setUnread(useScoops.getState().unread.filter((id) => id !== scoop));
}

function setUnread(unread: string[]): void {
  if (unread.join() === useScoops.getState().unread.join()) return;
  useScoops.setState({ unread });
  remember("unread", unread);
}
