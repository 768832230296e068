import type {
  AssistantBody,
  CallBlock,
  EndBody,
  Entry,
  Failure,
  ResultBody,
  SettledBody,
  SummaryBody,
  UserBody,
} from "../../app/contract/entries.ts";
import type { Lick } from "../../app/contract/licks.ts";
import type { Pending } from "../../app/contract/pending.ts";
import type { Decided } from "../licks/decisions.ts";
import type { Block } from "../markdown/blocks.ts";
import type { CallState } from "../steps/describe-call.ts";

/** One item of the virtual list. Its key lasts from the first delta of a draft to the finished entry. */
export type Row = { key: string } /** `turn` is its entry, on the row that carries a turn's actions. */ & (
  | { type: "user"; entry: Entry<UserBody>; turn?: number }
  | { type: "lick"; lick: Lick; decided?: Decided; turn?: number }
  /** A long reply is several rows. `answer` is the whole text, on the last row of a complete reply without calls. */
  | { type: "text"; blocks: Block[]; streaming: boolean; reply?: number; answer?: string; cost?: EndBody["cost"] }
  | { type: "thinking"; text: string; streaming: boolean }
  | { type: "call"; id: string; call: CallBlock; result?: ResultBody; denied?: boolean; unstarted: CallState }
  | { type: "incomplete"; why: Exclude<AssistantBody["incomplete"], "stopped" | undefined> }
  | { type: "fold"; end: Entry<EndBody> }
  | { type: "notice"; text: string }
  | { type: "divider"; text: string }
  | { type: "rewind"; id: number; text: string; undoable: boolean }
  | { type: "files"; end: Entry<EndBody> }
  | { type: "summary"; summary: SummaryBody }
  | { type: "stopped"; newest: boolean }
  | { type: "failure"; failure: Failure; newest: boolean }
  | { type: "question"; pending: Pending; passedOver: boolean }
  | { type: "settled"; settled: SettledBody }
  | { type: "status" }
);
