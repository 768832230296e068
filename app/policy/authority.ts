import { hash } from "node:crypto";
import { dirname, join } from "node:path";
import type { Mode } from "../contract/choices.ts";
import type { Scope } from "../contract/pending.ts";
import { type Home, outputsOf } from "../home.ts";
import type { AgentRow } from "../store/agents.ts";
import { realChild, realOnce, realThisTurn } from "./path-shortcuts.ts";
import { isInside } from "./paths.ts";

/** Of Parlor's own folder, all that an agent sees besides its skills. */
const READ_IN_HOME = ["agents", "bin", "scoops", "sessions"];
const WRITTEN_IN_HOME = ["shared", "licks"];

/** What an agent may do without a yes. Paths are real ones, each with all below it, less secrets and guarded files. */
export interface Authority {
  mode: Mode;
  folder: string;
  readable: string[];
  writable: string[];
  /** Scratch space and package caches. Writable in every mode. */
  temp: string;
  /** The agent's own long results. Readable in every mode. */
  outputs: string;
  network: boolean;
  /** The folders that are searched for what must be guarded. They hold all that is writable. */
  surveyed: string[];
  /** Guarded besides what those searches find. */
  readOnly: string[];
  /** Absent: any. */
  commands?: string[];
  /** For an agent that does not read widely: all that it sees besides the system's tools. */
  sees?: string[];
}

export function grantedFolders(granted: Scope[], access: "read" | "write"): string[] {
  return (
    granted
      .flatMap((scope) => (scope.type === "folder" && scope.access === access ? scope.path : []))
      // A link put in a granted folder's place does not inherit the grant.
      .filter((path) => realThisTurn(path) === path)
  );
}

export function authorityOf(agent: AgentRow, granted: Scope[], home: Home): Authority {
  const folder = realThisTurn(agent.folder);
  const places = placesIn(home);
  const own = [folder, ...sharedFolders(home)];
  const all = [...own, ...grantedFolders(granted, "write")];
  const writable = all.filter((path) => own.includes(path) || !all.some((outer) => isInside(outer, dirname(path))));
  const planning = agent.mode === "plan";
  return {
    mode: agent.mode,
    folder,
    readable: ["/", ...places.read, ...grantedFolders(granted, "read"), ...(planning ? writable : [])],
    writable: planning ? [] : writable,
    surveyed: planning ? [] : writable,
    readOnly: [],
    temp: join(places.temp, hash("sha256", folder).slice(0, 12)),
    outputs: outputsOf(places, agent.id),
    network: !planning && granted.some(({ type }) => type === "network"),
  };
}

export function sharedFolders(home: Home): string[] {
  return placesIn(home).written.map(realChild);
}

const knownPlaces = new WeakMap<Home, { read: string[]; written: string[]; temp: string; outputs: string }>();

function placesIn(home: Home) {
  const inRoot = (names: string[]) => names.map((name) => join(realOnce(home.root), name));
  const places = knownPlaces.get(home) ?? {
    read: [home.user, ...inRoot(READ_IN_HOME)].map(realOnce),
    written: inRoot(WRITTEN_IN_HOME),
    temp: realOnce(home.temp),
    outputs: realOnce(home.outputs),
  };
  knownPlaces.set(home, places);
  return places;
}
