import type { SummaryBody } from "../contract/entries.ts";
import { activeBranch } from "../engine/active-branch.ts";
import { getAgent } from "../engine/agents.ts";
import { currentContext } from "../engine/briefing.ts";
import type { Core, Feature } from "../engine/core.ts";
import { loadGroup } from "../engine/tool-groups.ts";
import { append } from "../engine/transcript.ts";
import { roomForResults, windowOf } from "../engine/window.ts";
import { carriedOn, fitRequests, readReplaced, tagged } from "../memory/replaced.ts";
import { addressOf } from "../memory/verbatim.ts";
import { SLOT_GROUP, TRANSCRIPT } from "./slot.ts";

/** A trim makes the provider read the request afresh, so at least this many rounds gather before each. */
const MIN_BATCH_ROUNDS = 4;
/** What the requests that are carried along may take of even the largest window. */
const MAX_REQUEST_TOKENS = 8_000;

interface Trimming {
  /** How many rounds an agent keeps; nothing, if all. It is asked at every round. */
  roundsKept(agent: string): number | undefined;
  onTrimmed(agent: string): void;
}

/** Drops an agent's older rounds from its requests. It is a summary that no model writes, so it rewinds like one. */
export function trimming(core: Core, { roundsKept, onTrimmed }: Trimming): Feature {
  return {
    async beforeRound({ run, save, signal }, model) {
      const kept = roundsKept(run.agent);
      if (kept === undefined) return;
      const agent = getAgent(core, run.agent);
      const { summary, links } = activeBranch(core, agent.head);
      const replies = links.filter(({ kind }) => kind === "assistant");
      if (replies.length < kept + Math.max(MIN_BATCH_ROUNDS, Math.ceil(kept / 2))) return;

      // The cut follows a round's last result, so each call keeps its result, and each reply what it answers.
      const oldestKept = replies.at(-kept)?.id ?? 0;
      const through = links.findLast(({ id, kind }) => id < oldestKept && (kind === "result" || kind === "assistant"));
      if (!through) return;
      const tokens = Math.min(MAX_REQUEST_TOKENS, roomForResults(windowOf(core, model)) ?? Infinity);
      const trimmed = await standIn(core, through.id, summary, tokens);
      const context = await currentContext(core, agent);
      await save(() => {
        append(core, agent.id, trimmed);
        append(core, agent.id, context);
        onTrimmed(agent.id);
      });
      await loadGroup(core, { agent: getAgent(core, agent.id), signal }, SLOT_GROUP);
    },
  };
}

/** Only what the agent was asked is carried along. */
async function standIn(
  core: Core,
  through: number,
  previous: (SummaryBody & { id: number }) | undefined,
  tokens: number,
): Promise<SummaryBody> {
  const said = await readReplaced(core, { through, previous: previous?.id ?? null });
  const { first, latest, ...facts } = carriedOn(previous, said);
  const [firstRequest, latestRequest] = fitRequests(core, [first, latest], tokens);
  const text = [
    `<parlor>You see only your latest rounds. Those up to ${addressOf(through)} are in the slot "${TRANSCRIPT}": search it with env_grep, or recall an address.</parlor>`,
    firstRequest ? tagged("first-request", firstRequest) : [],
    latestRequest ? tagged("latest-request", latestRequest) : [],
  ].flat();
  return {
    kind: "summary",
    text: text.join("\n"),
    through,
    mechanical: false,
    trimmed: true,
    prose: "",
    first,
    latest,
    index: [{ from: first ?? through, to: through, label: "trimmed" }],
    ...facts,
  };
}
