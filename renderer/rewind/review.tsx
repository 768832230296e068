import { Undo2 } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import type { FileChange } from "../../app/contract/rewind.ts";
import { useChat } from "../chat/chat-store.ts";
import { call } from "../host/connection.ts";
import { IconButton } from "../ui/button.tsx";
import { attempt, showToast } from "../ui/toasts.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { counted } from "../ui/wording.ts";
import { FileList, Gaps } from "./file-list.tsx";
import { FileRow } from "./file-row.tsx";

/** Enough to see a usual turn whole. */
const FILES_OPEN_AT_FIRST = 8;

const VERBS = { created: "Created", deleted: "Deleted", changed: "Changed", mode: "Mode changed" };
const REVERTIBLE: FileChange["status"][] = ["clean", "doubtful", "mergeable"];

/** What one turn did to files. */
export function Review({ agent, entry }: { agent: Agent; entry: number }) {
  // Every revert, rewind and turn ends in such an entry.
  const settled = useChat(({ chat }) => chat?.entries.findLast(({ kind }) => kind === "end" || kind === "notice")?.id);
  const { value, error } = useLoaded(() => call("review.files", { to: agent.id, entry }), settled);
  if (error || !value) return <p className="p-4 text-muted text-sm">{error ?? "Looking at the files…"}</p>;

  function revert({ key, path }: FileChange) {
    const file = { to: agent.id, entry, key };
    const undo = () => attempt(call("review.revert", { ...file, undo: true }));
    return attempt(call("review.revert", file).then(() => showToast({ text: `Reverted ${path}.`, undo })));
  }

  // By name, so that a file keeps its place when it is reverted.
  const isLast = ({ status }: FileChange) => Number(status === "untracked");
  const files = value.files.toSorted((a, b) => isLast(a) - isLast(b) || a.path.localeCompare(b.path));
  return (
    <div className="flex flex-col gap-3 overflow-y-auto p-3">
      <Gaps gaps={value.gaps} />
      {files.length > 0 && (
        <FileList label="Changed files" files={files}>
          {(file, index) => (
            <FileRow
              key={file.key}
              file={file}
              verb={file.status === "restored" ? "Reverted" : VERBS[file.change]}
              note={file.status === "mergeable" ? `${file.why} Reverting takes back only this turn’s lines.` : file.why}
              startsOpen={index < FILES_OPEN_AT_FIRST}
              after={
                <IconButton
                  icon={Undo2}
                  label={`Revert ${file.path}`}
                  disabled={!REVERTIBLE.includes(file.status)}
                  onClick={() => revert(file)}
                />
              }
            />
          )}
        </FileList>
      )}
      {value.more > 0 && <p className="px-1 text-faint text-xs">And {counted(value.more, "more file")}.</p>}
      {files.length + value.gaps.length === 0 && <p className="px-1 text-muted text-sm">This turn changed no files.</p>}
    </div>
  );
}
