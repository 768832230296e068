import { formatBytes } from "../../app/contract/format-bytes.ts";
import { call } from "../host/connection.ts";
import { SectionHeading } from "../ui/section.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { counted } from "../ui/wording.ts";

export function JournalSection() {
  const { value, error } = useLoaded(() => call("journal.usage", {}));
  return (
    <div className="flex flex-col gap-4">
      <SectionHeading
        title="File journal"
        about="Copies of the files that agents work on, before and after each change. A rewind restores from them."
      />
      {!value && <p className="text-muted text-sm">{error ?? "Measuring…"}</p>}
      {value && (
        <div className="flex flex-col gap-2 rounded-lg border p-4">
          <p className="tabular-nums">
            <span className="font-semibold">{formatBytes(value.bytes)}</span>{" "}
            <span className="text-muted">of {formatBytes(value.maxBytes)}</span>
          </p>
          <div className="h-1.5 overflow-hidden rounded-full bg-selected">
            <div
              className="h-full min-w-1.5 rounded-full bg-accent"
              style={{ width: `${(100 * value.bytes) / value.maxBytes}%` }}
            />
          </div>
          <p className="text-faint text-xs">
            Changes are kept for {counted(value.maxDays, "day")}, and the oldest go first when it is full. Set{" "}
            <code>journal.maxMegabytes</code> and <code>journal.maxDays</code> in settings.json to change that.
          </p>
        </div>
      )}
    </div>
  );
}
