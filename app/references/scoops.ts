import { fold, wordsOf } from "../contract/matching.ts";
import { type ReferenceOffer, tokenFor } from "../contract/references.ts";
import { numberedName } from "../contract/scoops.ts";
import { textOf } from "../engine/transcript.ts";
import { realOrSame } from "../policy/paths.ts";
import { mirroredPaths, reportPath } from "../scoops/folder.ts";
import type { Report } from "../scoops/request-rows.ts";
import { handleOf, ID_PREFIX, type ScoopRow } from "../scoops/scoop-rows.ts";
import { coneOf } from "../store/agents.ts";
import type { StoredReply } from "../store/entries.ts";
import { isOpen } from "../store/runs.ts";
import { keepBest, score } from "./fuzzy.ts";
import { gistOf, pointerBy, type Ranked, type Subject } from "./subject.ts";
import type { View } from "./view.ts";

const OFFERED = 5;
/** Dropped scoops keep their reports. Those of older ones can still be pointed at as files. */
const DROPPED_SEARCHED = 50;
/** A scoop goes before a file of the same name, and before its own report. */
const SCOOP_BONUS = 1;

/** A cone knows its scoops. A scoop knows only those whose folders it may read. */
function scoopIn({ scoops, agent, home, sight }: View, id: string): ScoopRow | undefined {
  const scoop = scoops.get(id);
  if (!scoop || scoop.cone !== coneOf(agent) || scoop.state === "gone") return undefined;
  // A one-shot's folder goes when it ends.
  if (scoop.depth > 0 && scoop.state !== "live") return undefined;
  return sight.mayRead(realOrSame(mirroredPaths(home, id).reports)) ? scoop : undefined;
}

export function offerScoops(view: View, query: string): Ranked[] {
  const cone = coneOf(view.agent);
  const ids = [...view.scoops.live(cone).map(({ id }) => id), ...view.scoops.droppedIds(cone, 0, DROPPED_SEARCHED)];
  const known = ids.flatMap((id) => scoopIn(view, id) ?? []);
  const words = wordsOf(query);

  function best(what: "scoop" | "report", offerOf: (scoop: ScoopRow) => ReferenceOffer[], bonus: number): Ranked[] {
    const { best, keep } = keepBest<ScoopRow>(known.length);
    for (const scoop of known) {
      const names = [scoop.name, `${what}:${handleOf(scoop.id)}`];
      const fits = names.flatMap((name) => score(fold(name), words) ?? []);
      // With nothing typed yet, files lead.
      if (fits.length > 0) keep(scoop, words.length > 0 ? Math.max(...fits) + bonus : -10);
    }
    const offers = best.values().flatMap(({ item, score }) => offerOf(item).map((item) => ({ item, score })));
    return offers.take(OFFERED).toArray();
  }

  const asScoop = (scoop: ScoopRow): ReferenceOffer[] =>
    scoop.state === "live" && scoop.id !== view.agent.id
      ? [{ what: "scoop", token: tokenFor(scoop.id), label: numberedName(scoop), detail: stateOf(view, scoop) }]
      : [];
  const asReports = (scoop: ScoopRow) =>
    view.requests.newest(scoop.id, words.length > 0 ? OFFERED : 1).map(
      (report): ReferenceOffer => ({
        what: "report",
        token: tokenFor(`report:${handleOf(scoop.id)}/${report.id}`),
        label: `Report from ${numberedName(scoop)}`,
        detail: gistOf(view, report.report),
      }),
    );
  return [...best("scoop", asScoop, SCOOP_BONUS), ...best("report", asReports, 0)];
}

function stateOf({ core }: View, { id, state }: ScoopRow): string {
  if (state !== "live") return "dropped";
  return isOpen(core.runs.latest(id)) ? "working" : "idle";
}

export function scoopSubject(view: View, handle: string): Subject | undefined {
  const scoop = scoopIn(view, ID_PREFIX + handle);
  if (!scoop) return undefined;
  const path = mirroredPaths(view.home, scoop.id).reports;
  return {
    name: `Scoop ${scoop.name}`,
    pointer:
      view.agent.cone === null
        ? `For how it is now, and its newest report, run: agent status ${handle}`
        : pointerBy(view, "find", { glob: "*.md", path }, "For its reports"),
    read: async () => ({ text: view.core.secrets.mask(describe(view, scoop)) }),
  };
}

/** A sibling is told no more than the scoop's folder says. */
function describe(view: View, scoop: ScoopRow): string {
  const { core, requests, agent } = view;
  const run = agent.cone === null ? core.runs.latest(scoop.id) : undefined;
  const asked = run && core.inputs.placedIn(run.id)[0]?.body.text;
  const said = isOpen(run) && run.reply !== null && textOf(core.entries.get<StoredReply>(run.reply).blocks);
  const report = requests.latest(scoop.id);
  return [
    `${scoop.name} (${handleOf(scoop.id)}${scoop.brief.role ? `, ${scoop.brief.role.name}` : ""}) is ${stateOf(view, scoop)}.`,
    asked ? `Last asked: ${gistOf(view, asked)}` : [],
    said ? `Last said:\n${said}` : [],
    report ? `Newest report (${report.status}):\n${report.report}` : "It has not reported yet.",
  ]
    .flat()
    .join("\n\n");
}

export function reportSubject(view: View, id: string): Subject | undefined {
  const [handle, number] = id.split("/");
  const scoop = scoopIn(view, ID_PREFIX + handle);
  const request = /^\d{1,15}$/.test(number ?? "") ? view.requests.get(Number(number)) : undefined;
  if (!scoop || request?.scoop !== scoop.id || request.status === null) return undefined;
  return {
    name: `Report from ${scoop.name} (${request.status})`,
    pointer: pointerBy(view, "read", { path: reportPath(view.home, request) }, "For all of it"),
    read: async () => ({ text: view.core.secrets.mask((request as Report).report) }),
  };
}
