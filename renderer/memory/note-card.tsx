import { BookMarked } from "lucide-react";
import type { NoteReview } from "../../app/contract/memory.ts";
import type { Pending } from "../../app/contract/pending.ts";
import { QuestionFrame } from "../questions/question-frame.tsx";
import { NoteText, OUTSIDE } from "./note-text.tsx";

export function NoteCard({ pending, review: { note, source } }: { pending: Pending; review: NoteReview }) {
  return (
    <QuestionFrame pending={pending} icon={BookMarked} title="Keep this note?" allow="Keep" refuse="Discard">
      <div className="well px-3 py-2.5">
        <NoteText note={note} />
      </div>
      <p className="text-muted text-sm">
        It was written after {OUTSIDE[source.fedBy ?? "page"]} reached this conversation, so it may carry a stranger's
        words into later work. Nothing is held up meanwhile.
      </p>
    </QuestionFrame>
  );
}
