import { type Command, Option } from "commander";
import type { Prompt, RewindPreview, Rewound } from "../../contract/rewind.ts";
import { counted } from "../../contract/wording.ts";
import { callHost, connectToHost, ifHostDies } from "../connect.ts";
import { countUpTo, jsonOption, type Listing, type Target, toOption } from "../options.ts";
import { print, printJson } from "../output.ts";

const parseCount = countUpTo(Number.MAX_SAFE_INTEGER, "Give a whole number, 1 or more.");

interface Options extends Target, Listing {
  turns: number;
  keepFiles?: true;
  dryRun?: true;
  undo?: true;
}

export function addRewind(program: Command): void {
  program
    .command("rewind")
    .description("take back the last turns, with what they did to files, and print the dropped prompt")
    .addOption(toOption())
    .addOption(new Option("--turns <count>", "how many").argParser(parseCount).default(1))
    .option("--keep-files", "rewind the conversation only")
    .option("--dry-run", "say what would happen, and change nothing")
    .addOption(new Option("--undo", "take back the last rewind").conflicts(["turns", "keepFiles", "dryRun"]))
    .addOption(jsonOption())
    .action(async ({ to, turns, keepFiles, dryRun, undo, json }: Options) => {
      if (dryRun) {
        const whole = await callHost("rewind.preview", { to, turns });
        const preview = keepFiles ? { ...whole, files: [], more: 0, gaps: [] } : whole;
        return json ? printJson(preview) : print(describePreview(preview));
      }
      const host = await connectToHost();
      const asked = undo ? host.call("rewind.undo", { to }) : host.call("rewind.apply", { to, turns, keepFiles });
      const done = await asked
        .catch(ifHostDies("Parlor went away before it answered. Start it again, and a rewind that had begun finishes."))
        .finally(host.close);
      return json ? printJson(done) : print(describeRewound(done, undo));
    });
}

function describePreview({ turns, also, files, more, gaps, lasting, prompt }: RewindPreview): string {
  const clean = files.flatMap(({ status, path }) => (status === "clean" ? path : []));
  return paragraphs(
    [`Would rewind ${counted(turns, "turn")}.`, ...also].join(" "),
    list("Would restore:", more > 0 ? [...clean, `… and up to ${more} more`] : clean),
    list(
      "Would leave alone:",
      files.flatMap(({ status, path, why }) => (status === "clean" ? [] : `${path}: ${label(status)}${why}`)),
    ),
    list("Cannot be undone:", [...gaps, ...lasting]),
    dropped(prompt),
  );
}

const label = (status: string) => (status === "conflict" || status === "mergeable" ? "Conflict. " : "");

function describeRewound({ notice, restored, left, caveats, prompt }: Rewound, undone = false): string {
  return paragraphs(
    notice,
    list(undone ? "Brought back:" : "Restored:", restored),
    list(
      "Left alone:",
      left.map(({ path, status, why }) => `${path}: ${label(status)}${why}`),
    ),
    list("Not undone:", caveats),
    undone ? "" : dropped(prompt),
  );
}

const dropped = ({ text }: Prompt) => text && `The dropped prompt:\n${text}`;
const paragraphs = (...all: string[]) => all.filter(Boolean).join("\n\n");

/** A file's name may hold a line break, which must not pass for the next item. */
function list(title: string, items: string[]): string {
  return items.length === 0 ? "" : [title, ...items.map((item) => `  ${item.replaceAll("\n", "\\n")}`)].join("\n");
}
