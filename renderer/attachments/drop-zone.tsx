import { Paperclip } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { focusComposer } from "../composer/drafts.ts";
import { showToast } from "../ui/toasts.tsx";
import { attachFiles } from "./uploading.ts";

/** Takes files dropped anywhere in the window, and covers the composer to say so while they are over it. */
export function DropZone({ agent }: { agent: Agent }) {
  // Each element that a drag crosses is entered before the last is left.
  const [entered, setEntered] = useState(0);

  const follow = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would leave for the file.
    event.preventDefault();
    if (event.type === "dragenter") setEntered((count) => count + 1);
    if (event.type === "dragleave") setEntered((count) => Math.max(0, count - 1));
    if (event.type !== "drop") return;
    setEntered(0);
    attachFiles(agent, filesIn(event.dataTransfer));
    focusComposer();
  });

  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      window.addEventListener(type, (event) => follow(event), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  if (entered === 0) return null;
  return (
    <div className="pointer-events-none absolute -inset-px z-10 flex items-center justify-center gap-2 rounded-xl border border-accent border-dashed bg-raised font-medium text-accent">
      <Paperclip />
      Drop to attach
    </div>
  );
}

function filesIn({ items }: DataTransfer): File[] {
  return [...items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile() ?? [];
    showToast({ text: `${entry.name} is a folder. Attach the files in it, or name it in your message.` });
    return [];
  });
}
