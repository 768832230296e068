import { Paperclip } from "lucide-react";
import { useRef } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { focusComposer } from "../composer/drafts.ts";
import { IconButton } from "../ui/button.tsx";
import { attachFiles } from "./uploading.ts";

export function AttachButton({ agent }: { agent: Agent }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={Paperclip} label="Attach files" onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attachFiles(agent, [...(target.files ?? [])]);
          // Or the same file could not be picked again.
          target.value = "";
          focusComposer();
        }}
      />
    </>
  );
}
