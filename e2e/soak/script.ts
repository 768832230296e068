// The model's side of the crash scenario. Each reply follows from its request alone, so asking again changes nothing.
import type { ReplyStep, Responder, SeenRequest } from "../scripted-model/index.ts";
import { scoopOf } from "../support/scoop-of.ts";

export const SCOOPS = ["left", "right"];
export const PIECES = ["piece-1", "piece-2", "piece-3"];
/** Every command appends its name here, so a repeat shows. */
export const EFFECTS = "effects.log";

const call = (name: string, input: object) => ({ name, input });
const effect = (name: string, more = {}) => call("bash", { command: `echo ${name} >> ${EFFECTS}`, ...more });
const write = (path: string) => call("write", { path, content: `Written to ${path}\n` });
const scoop = (name: string) => call("scoop_scoop", { name, prompt: `Task: ${name}`, writablePaths: ["."] });

type Calls = NonNullable<ReplyStep["calls"]>;

/** By task: the calls of each round. */
const ROUNDS: Record<string, Calls[]> = {
  job: [
    [write("kept.txt"), effect("cone")],
    [...SCOOPS.map(scoop), call("scoop_wait", { scoop_names: SCOOPS })],
    [effect("approved", { unsandboxed: true })],
    [effect("background", { background: true }), call("ask_user", { question: "Which flavour?" })],
    [call("env_load", { path: "pieces", name: "pieces" })],
    [call("run_program", { steps: [{ op: "map", from: "pieces", prompt: "Name the piece." }] })],
  ],
  left: [[effect("left"), write("left.txt")]],
  right: [[write("right.txt"), effect("right")]],
  blunder: [
    [call("read", { path: "kept.txt" })],
    [call("edit", { path: "kept.txt", edits: [{ oldText: "Written", newText: "Spoilt" }] }), write("junk.txt")],
    [call("bash", { command: "echo junk > by-bash.txt" }), scoop("stray")],
  ],
  stray: [[write("by-scoop.txt")]],
};

export const pieceIn = ({ tools, messages }: SeenRequest) =>
  tools.length === 0 && messages.length === 1 ? /^I am (piece-\d)$/m.exec(messages[0]?.text ?? "")?.[1] : undefined;

/** `steered` holds the first reply back, so that the steer always finds the cone at work. */
export function scenarioScript(steered: Promise<void>): Responder {
  return async (request) => {
    const piece = pieceIn(request);
    if (piece) return { text: `Saw ${piece}.` };
    if (request.tools.length === 0) return { text: "All went well so far." };
    await steered;

    const { messages } = request;
    const isTask = ({ role, text }: (typeof messages)[number]) => role === "user" && /^Task: \w+$/m.test(text);
    // A summary quotes old tasks, and is always the first message.
    const from = messages.findLastIndex((message, at) => isTask(message) && (at > 0 || !isSummary(message.text)));
    const task = from < 0 ? "" : (/^Task: (\w+)$/m.exec(messages[from]?.text ?? "")?.[1] ?? "");
    const round = messages.slice(from).filter((message) => message.role === "assistant" && message.calls.length).length;
    const calls = ROUNDS[task]?.[round];
    if (calls) return { thinking: "On with it.", calls };
    return { text: scoopOf(request) ? `Report of ${task}.` : `Finished ${task}. ${"Words to compact. ".repeat(300)}` };
  };
}

const isSummary = (text: string) => text.includes("All went well so far.");
