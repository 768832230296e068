import type { Agent } from "../../app/contract/agents.ts";
import { refineRequest } from "../../app/contract/refine.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import { costInWords } from "../../app/contract/usage.ts";
import { loadChat, useChat } from "../chat/chat-store.ts";
import { tellOfSend } from "../composer/outgoing.ts";
import { selectCone } from "../cones/cone-actions.ts";
import { call } from "../host/connection.ts";
import { useHostStore } from "../host/host-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { Button } from "../ui/button.tsx";
import { copyText } from "../ui/copy-button.tsx";
import { counted, tokenCount } from "../ui/wording.ts";
import { builtInsFor } from "./built-ins.ts";
import { type Installed, loadInstalled } from "./installed.ts";
import { Listing } from "./listing.tsx";
import { transcriptText } from "./transcript-text.ts";

// One for each built-in. What it returns, or the sentence that it throws, is shown above the composer.

export async function showHelp(agent: Agent) {
  const lineOf = ({
    name,
    alias,
    hint,
    description,
  }: Pick<Installed, "name" | "hint" | "description"> & { alias?: string }) => ({
    term: [`/${name}`, alias && `or /${alias}`, hint].filter(Boolean).join(" "),
    text: description,
  });
  // The built-ins are worth listing also while the host is away.
  const installed = await loadInstalled(agent).catch(() => []);
  const all = [...builtInsFor(agent).map((command) => ({ ...command, group: "Commands" })), ...installed];
  return [...Map.groupBy(all, ({ group }) => group)].map(([title, commands]) => (
    <Listing key={title} title={title} lines={commands.map(lineOf)} />
  ));
}

export async function showTools(agent: Agent) {
  const tools = await call("conversation.tools", { to: agent.id });
  if (tools.length === 0) return `${agent.name} has no tools.`;
  const groups = Map.groupBy(tools, ({ unloadedGroup: group }) => (group ? `Loaded when needed: ${group}` : "Ready"));
  return [...groups].map(([title, group]) => (
    <Listing
      key={title}
      title={title}
      lines={group.map(({ name, description }) => ({ term: name, text: description }))}
    />
  ));
}

export async function showCost(agent: Agent) {
  const [{ agents }, { total }] = await Promise.all([call("usage.cost", {}), call("usage.report", { days: 1 })]);
  const scoops = useHostStore.getState()?.agents.filter(({ scoop }) => scoop?.cone === agent.id) ?? [];
  const lines = agents
    .filter(({ id }) => [agent, ...scoops].some((shown) => shown.id === id))
    .map((spend) => ({ term: numberedName(spend), ...spend, usd: spend.pricedUsd }));
  const lineOf = (spend: typeof total & { term: string }) => ({
    term: spend.term,
    text: `${costInWords(spend)} · ${counted(spend.requests, "request")} · ${tokenCount(spend.inputTokens)} tokens in, ${tokenCount(spend.outputTokens)} out`,
  });
  return (
    <>
      <Listing title="So far" lines={lines.map(lineOf)} />
      <Listing title="Today" lines={[lineOf({ term: "All agents", ...total })]} />
    </>
  );
}

export async function copyConversation(agent: Agent) {
  const text = await transcriptText(agent);
  await copyText(text);
  return `Copied the conversation: ${counted(text.length, "character")}.`;
}

export async function chooseModel(agent: Agent, model: string) {
  if (!model) return void openOverlay({ type: "model-picker" });
  return `${agent.name} now uses ${(await call("agent.configure", { to: agent.id, model })).model}.`;
}

export async function setGoal(agent: Agent, goal: string) {
  return void (goal ? await call("agenda.setGoal", { to: agent.id, goal }) : openOverlay({ type: "goal" }));
}

export async function rewind(agent: Agent) {
  // After a search, the entries on screen stop short of the last turn.
  if (useChat.getState().chat?.later !== null) await loadChat();
  const entry = useChat.getState().chat?.entries.findLast(({ run }) => run !== null)?.id;
  return entry ? void openOverlay({ type: "rewind", entry, edit: false }) : `${agent.name} has no turn to rewind.`;
}

export async function retry(agent: Agent) {
  return void (await call("screen.retry", { to: agent.id }));
}

export async function compact(agent: Agent) {
  const { outcome, tokensBefore, tokensAfter } = await call("context.compact", { to: agent.id });
  return {
    compacted: `Compacted from about ${tokenCount(tokensBefore)} tokens to about ${tokenCount(tokensAfter)}.`,
    waiting: "The summary is ready, and takes effect at the next request.",
    "too-short": "This conversation is too short to compact.",
  }[outcome];
}

export async function refine(agent: Agent, focus: string) {
  await call("agent.send", { to: agent.id, text: refineRequest(focus), delivery: "follow-up" });
  return void tellOfSend(agent);
}

export async function startAnew(agent: Agent) {
  const { past } = await call("conversation.new", { to: agent.id });
  if (!past) return "This conversation is already empty.";
  return (
    <div className="flex items-center justify-between gap-3">
      <p>The last conversation is under Archived, as “{past.name}”.</p>
      <Button size="small" onClick={() => selectCone(past.id)}>
        Reopen it
      </Button>
    </div>
  );
}
