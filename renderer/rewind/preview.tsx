import type { ReactNode } from "react";
import type { FileChange, RewindPreview } from "../../app/contract/rewind.ts";
import { counted } from "../ui/wording.ts";
import { FileList, Gaps } from "./file-list.tsx";
import { FileRow } from "./file-row.tsx";
import { Sentence } from "./sentence.tsx";

const VERBS = { created: "Remove", deleted: "Bring back", changed: "Restore", mode: "Restore mode" };

const canTick = ({ status }: FileChange) => status !== "conflict" && status !== "untracked";

/** `flipped` holds the keys of the files whose tick is not the default. */
export const isTicked = (file: FileChange, flipped: ReadonlySet<string>) =>
  canTick(file) && (file.status === "clean") !== flipped.has(file.key);

interface PreviewProps {
  preview: RewindPreview;
  flipped: ReadonlySet<string>;
  onFlip(key: string): void;
}

export function Preview({ preview: { files, more, gaps, also, lasting }, flipped, onFlip }: PreviewProps) {
  const { offered = [], left = [] } = Object.groupBy(files, (file) => (canTick(file) ? "offered" : "left"));
  return (
    <>
      <Gaps gaps={gaps} />
      {files.length + gaps.length === 0 && <p className="text-muted text-sm">There are no files to restore.</p>}
      {/* What will not go back comes first, or a long list of files would hide it. */}
      <Sentences title="Cannot be undone" sentences={lasting} />
      {left.length > 0 && (
        <Section title="Left alone">
          <FileList label="Files left alone" files={left}>
            {(file) => (
              <FileRow
                key={file.key}
                file={file}
                verb={file.status === "conflict" ? "Conflict" : "Not tracked"}
                note={file.why}
                startsOpen={false}
              />
            )}
          </FileList>
        </Section>
      )}
      {offered.length > 0 && (
        <Section title="Files">
          <FileList label="Files to restore" files={offered}>
            {(file) => (
              <FileRow
                key={file.key}
                file={file}
                verb={file.status === "mergeable" ? "Merge" : VERBS[file.change]}
                note={
                  file.status === "mergeable" ? `${file.why} Tick it to take back only the agent’s lines.` : file.why
                }
                startsOpen={offered.length === 1}
                before={
                  <input
                    type="checkbox"
                    aria-label={file.path}
                    checked={isTicked(file, flipped)}
                    onChange={() => onFlip(file.key)}
                    className="size-4 accent-accent"
                  />
                }
              />
            )}
          </FileList>
          {more > 0 && (
            <p className="text-faint text-xs">
              Of {counted(more, "more file")}, those that are safe to restore will be.
            </p>
          )}
        </Section>
      )}
      <Sentences title="Also" sentences={also} />
    </>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="flex flex-col gap-1.5">
      <h3 className="font-medium text-faint text-xs">{title}</h3>
      {children}
    </section>
  );
}

function Sentences({ title, sentences }: { title: string; sentences: string[] }) {
  if (sentences.length === 0) return null;
  return (
    <Section title={title}>
      <ul aria-label={title} className="wrap-anywhere flex flex-col gap-1 text-sm">
        {sentences.map((sentence) => (
          <li key={sentence}>
            <Sentence text={sentence} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
