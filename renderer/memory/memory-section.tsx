import { Pencil, Plus, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { fold, wordsOf } from "../../app/contract/matching.ts";
import type { Memory } from "../../app/contract/memory.ts";
import { useChanges } from "../host/changes.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { useReloaded } from "../host/use-reloaded.ts";
import { goTo } from "../search/go-to.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { CONTROL } from "../ui/field.tsx";
import { ProblemLine } from "../ui/form.tsx";
import { LinkButton } from "../ui/link-button.tsx";
import { ShowMore } from "../ui/long-text.tsx";
import { EmptyList, SectionHeading } from "../ui/section.tsx";
import { attempt } from "../ui/toasts.tsx";
import { counted, dayOf } from "../ui/wording.ts";
import { NoteForm } from "./note-form.tsx";
import { NoteText, OUTSIDE } from "./note-text.tsx";

/** Drawn at a time. The filter finds the rest sooner than scrolling would. */
const SHOWN_NOTES = 50;
const FILTER_FROM_NOTES = 6;

const listMemories = () => call("memories.list", {});

export function MemorySection() {
  const [edited, setEdited] = useState<number | "new">();
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(SHOWN_NOTES);
  const heading = useRef<HTMLHeadingElement>(null);
  const { value: memories, error } = useReloaded(listMemories, useChanges("memories"));

  /** The control that was used is about to go, so the focus moves to the top. */
  function done() {
    setEdited(undefined);
    heading.current?.focus({ preventScroll: true });
  }

  const words = wordsOf(filter);
  const listed = (memories ?? []).filter(({ text, tags }) =>
    words.every((word) => fold(`${text} #${tags.join(" #")}`).includes(word)),
  );
  return (
    <div className="flex flex-col gap-4">
      <SectionHeading ref={heading} title="Memory" about="Notes that your cones are given when they bear on the work.">
        <Button onClick={() => setEdited("new")}>
          <Plus /> Add a note
        </Button>
      </SectionHeading>
      <ProblemLine text={error} />
      {(filter || listed.length >= FILTER_FROM_NOTES) && (
        <input
          aria-label="Filter notes"
          placeholder="Filter by text or #tag"
          className={CONTROL}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      {(edited === "new" || listed.length > 0) && (
        <ul data-private aria-label="Notes" className="divide-y rounded-lg border">
          {edited === "new" && (
            <li>
              <NoteForm onDone={done} />
            </li>
          )}
          {listed.slice(0, shown).map((memory) => (
            <li key={memory.id}>
              {edited === memory.id ? (
                <NoteForm memory={memory} onDone={done} />
              ) : (
                <Note memory={memory} onEdit={() => setEdited(memory.id)} onDeleted={done} />
              )}
            </li>
          ))}
        </ul>
      )}
      {listed.length > shown && (
        <ShowMore left={counted(listed.length - shown, "note")} onClick={() => setShown(shown + SHOWN_NOTES)} />
      )}
      {memories && listed.length === 0 && edited !== "new" && (
        <EmptyList>
          {filter ? "No note matches." : "Nothing yet. Ask a cone to remember something, or add a note yourself."}
        </EmptyList>
      )}
    </div>
  );
}

function Note({ memory, onEdit, onDeleted }: { memory: Memory; onEdit(): void; onDeleted(): void }) {
  const [deleting, setDeleting] = useState(false);
  const remove = () => attempt(call("memories.delete", { id: memory.id }).then(onDeleted));
  return (
    <div className="flex flex-col gap-1.5 p-3.5">
      <div className="flex items-start gap-1">
        <NoteText note={memory} />
        <IconButton icon={Pencil} size="small-icon" label="Edit the note" onClick={onEdit} />
        <IconButton icon={Trash2} size="small-icon" label="Delete the note" onClick={() => setDeleting(true)} />
      </div>
      {deleting ? (
        <div className="flex items-center gap-2 text-sm">
          <span className="flex-1">Delete it for good?</span>
          <Button size="small" autoFocus onClick={() => setDeleting(false)}>
            Keep
          </Button>
          <Button size="small" look="danger" onClick={remove}>
            Delete
          </Button>
        </div>
      ) : (
        <Source memory={memory} />
      )}
    </div>
  );
}

function Source({ memory: { source, editedAt, text } }: { memory: Memory }) {
  const { writer, fedBy, at } = source;
  const agent = useHost((host) => host.agents.find(({ id }) => id === writer?.agent));
  const author = writer ? (agent?.name ?? writer.name) : "you";
  return (
    <p className="text-faint text-xs">
      Written by {author}, {dayOf(at)}
      {fedBy && `, after reading ${OUTSIDE[fedBy]}; you allowed it`}
      {editedAt !== null && ` · edited by you, ${dayOf(editedAt)}`}
      {agent && writer && (
        <LinkButton
          className="ml-2"
          onClick={() => goTo(agent.id, { entry: writer.entry, block: writer.block, query: text })}
        >
          Show where
        </LinkButton>
      )}
    </p>
  );
}
