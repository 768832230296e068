import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FileChange } from "../../app/contract/rewind.ts";
import { inert } from "../../app/contract/visible.ts";
import { Diff } from "../code/diff.tsx";
import { call } from "../host/connection.ts";
import { useLoaded } from "../ui/use-loaded.ts";
import { Sentence } from "./sentence.tsx";

interface FileRowProps {
  file: FileChange;
  /** A word on what happened to it, or will. */
  verb: string;
  note?: string;
  startsOpen: boolean;
  before?: ReactNode;
  after?: ReactNode;
}

/** One changed file, which opens to its diff. */
export function FileRow({ file, verb, note, startsOpen, before, after }: FileRowProps) {
  const [open, setOpen] = useState(startsOpen);
  const path = inert(file.path) + (file.kind === "folder" ? "/" : "");
  const nameAt = path.slice(0, -1).search(/[^\\/]*$/);
  return (
    <li>
      <div className="flex items-start gap-2 px-3">
        {before && <span className="flex h-9 shrink-0 items-center">{before}</span>}
        <div className="min-w-0 flex-1">
          <button
            type="button"
            title={path}
            disabled={!file.diff}
            aria-expanded={file.diff && open}
            onClick={() => setOpen(!open)}
            className="flex h-9 w-full items-center gap-2 rounded-sm text-left -outline-offset-2"
          >
            <span className="flex min-w-0 font-mono text-xs">
              <span className="shrink-[99] truncate text-faint">{path.slice(0, nameAt)}</span>
              <span className="truncate">{path.slice(nameAt)}</span>
            </span>
            {file.diff && (
              <ChevronRight className={`-ml-1 size-3.5 text-faint transition ${open ? "rotate-90" : ""}`} />
            )}
            <span className="ml-auto shrink-0 text-faint text-xs">{verb}</span>
          </button>
          {note && (
            <p className="wrap-anywhere -mt-1.5 pb-2 text-muted text-xs">
              <Sentence text={note} />
            </p>
          )}
        </div>
        {after && <span className="-mr-1.5 flex h-9 shrink-0 items-center">{after}</span>}
      </div>
      {open && file.diff && <FileDiff path={path} diff={file.diff} />}
    </li>
  );
}

function FileDiff({ path, diff }: { path: string; diff: NonNullable<FileChange["diff"]> }) {
  const { value, error } = useLoaded(() => call("journal.diff", diff), diff.from + diff.to);
  const notes = error ? [error] : (value?.notes ?? ["Loading…"]);
  return (
    <div className="divide-y border-t bg-sunken">
      {value?.patch && <Diff path={path} patch={inert(value.patch)} />}
      {notes.length > 0 && <p className="px-3 py-2 text-faint text-xs">{notes.join(" ")}</p>}
    </div>
  );
}
