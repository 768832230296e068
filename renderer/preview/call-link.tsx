import { PanelRight } from "lucide-react";
import type { CallBlock, ResultBody } from "../../app/contract/entries.ts";
import { readPatch } from "../code/patch.ts";
import { fieldOf } from "../steps/describe-call.ts";
import { useExists } from "./existing.ts";
import { PathLink } from "./path-link.tsx";

const FILE_TOOLS = ["read", "write", "edit"];
/** The first change is within this much of a patch. */
const PATCH_HEAD_CHARS = 2000;

function lineOf({ input }: CallBlock, { detail }: ResultBody): number | undefined {
  if (detail?.type !== "change") return Number(Reflect.get(Object(input), "offset")) || undefined;
  const [hunk = []] = detail.created ? [] : readPatch(detail.patch.slice(0, PATCH_HEAD_CHARS));
  return hunk.slice(hunk.findIndex(({ sign }) => sign !== " ")).find(({ after }) => after !== null)?.after ?? undefined;
}

/** Beside a call's line: opens its file where it was read or changed. */
export function CallLink({ call, result }: { call: CallBlock; result: ResultBody }) {
  const path = FILE_TOOLS.includes(call.name) && result.status === "ok" ? fieldOf(call.input, "path") : undefined;
  if (!useExists(path) || !path) return null;
  return (
    <PathLink
      mention={{ path, line: lineOf(call, result) }}
      label={`Preview ${path}`}
      className="grid size-6 shrink-0 place-items-center text-faint opacity-0 pointer-coarse:opacity-100 -outline-offset-2 hover:text-ink focus-visible:opacity-100 group-hover/step:opacity-100"
    >
      <PanelRight className="size-3.5" />
    </PathLink>
  );
}
