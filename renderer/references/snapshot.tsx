import type { Sealed } from "../../app/contract/enclosures.ts";
import { type Reference, readToken } from "../../app/contract/references.ts";
import { inert } from "../../app/contract/visible.ts";
import { CodeLines } from "../code/code-lines.tsx";
import { ScrollBox } from "../code/scroll-box.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { LongText } from "../ui/long-text.tsx";
import { counted } from "../ui/wording.ts";
import { iconOf } from "./icons.ts";

/** What the model was given for a reference, however the thing itself has changed since. */
export function Snapshot({ reference: { token, reading, captured } }: { reference: Sealed<Reference> }) {
  if (!captured) return null;
  const { name, span, cut, at } = captured;
  const text = span && reading.slice(...span);
  const Icon = iconOf(token);
  const { target, isSelection } = readToken(token);
  const language = isSelection ? undefined : /\.(?!txt$|md$)(\w+)$/.exec(target.toLowerCase())?.[1];
  const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3 p-4">
      <div className="flex items-start gap-2">
        <Icon className="mt-0.75 text-faint" />
        <div className="min-w-0 flex-1">
          <h3 className="wrap-anywhere font-medium">{inert(name)}</h3>
          <p className="text-muted text-sm">
            {text === undefined
              ? "This was pasted in, not chosen from the @ menu, so only a pointer was sent. The agent reads it if it needs to."
              : `As it was on ${when}.${cut ? ` Only the first ${counted(text.length, "character")} were sent.` : ""}`}
          </p>
        </div>
        {text && <CopyButton label="Copy the snapshot" text={text} />}
      </div>
      {text && (
        <div className="well flex min-h-0 flex-col">
          <ScrollBox label={`Snapshot of ${name}`} className="px-3 py-2 font-mono text-xs/5">
            {language ? (
              <pre>
                <CodeLines text={inert(text)} language={language} />
              </pre>
            ) : (
              <LongText text={inert(text)} />
            )}
          </ScrollBox>
        </div>
      )}
    </div>
  );
}
