import { X } from "lucide-react";
import type { ReactNode } from "react";
import { ScrollBox } from "../code/scroll-box.tsx";
import { IconButton } from "../ui/button.tsx";

export interface Output {
  /** The command's name. */
  name: string;
  content: ReactNode;
}

/** What a command has to say. It is no entry, so no model, export or other window ever gets it. */
export function LocalOutput({ output, onClose }: { output: Output | null; onClose(): void }) {
  return (
    <div aria-live="polite">
      {output && (
        <section
          aria-label="Command output"
          data-takes-escape
          onKeyDown={(event) => event.key === "Escape" && onClose()}
          className="mb-2 animate-appear rounded-lg border bg-rail text-sm wide:-mx-4"
        >
          <div className="flex h-8 items-center gap-2 pt-1 pr-1.5 pl-4 text-faint text-xs">
            <span className="truncate font-medium text-muted">/{output.name}</span>
            <span className="mr-auto shrink-0">Only you see this</span>
            <IconButton size="small-icon" icon={X} label="Close the output" keys="Esc" onClick={onClose} />
          </div>
          <ScrollBox label={`Output of /${output.name}`} className="wrap-anywhere max-h-[38vh] rounded-b-lg px-4 pb-3">
            {output.content}
          </ScrollBox>
        </section>
      )}
    </div>
  );
}
