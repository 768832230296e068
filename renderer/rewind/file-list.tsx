import { type ReactNode, useState } from "react";
import type { FileChange } from "../../app/contract/rewind.ts";
import { inert } from "../../app/contract/visible.ts";
import { Callout } from "../ui/callout.tsx";
import { InBatches } from "../ui/in-batches.tsx";
import { ShowMore } from "../ui/long-text.tsx";
import { counted } from "../ui/wording.ts";

/** Drawn at first, and added by each click. */
const STEP_FILES = 100;

interface FileListProps {
  label: string;
  files: FileChange[];
  children(file: FileChange, index: number): ReactNode;
}

export function FileList({ label, files, children }: FileListProps) {
  const [shown, setShown] = useState(STEP_FILES);
  return (
    <div>
      <ul aria-label={label} className="divide-y overflow-hidden rounded-lg border bg-raised">
        <InBatches>{files.slice(0, shown).map(children)}</InBatches>
      </ul>
      {files.length > shown && (
        <ShowMore left={counted(files.length - shown, "file")} onClick={() => setShown(shown + STEP_FILES)} />
      )}
    </div>
  );
}

/** What the journal missed. */
export function Gaps({ gaps }: { gaps: string[] }) {
  return gaps.map((gap) => (
    <Callout key={gap} tone="warn">
      {inert(gap)}
    </Callout>
  ));
}
