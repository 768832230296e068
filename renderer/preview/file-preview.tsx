import { CornerLeftUp } from "lucide-react";
import { useState } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import { formatBytes } from "../../app/contract/format-bytes.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { ScrollBox } from "../code/scroll-box.tsx";
import { inside } from "../folders/paths.ts";
import { call } from "../host/connection.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { useFileChanges } from "./existing.ts";
import type { Mention } from "./mentions.ts";
import { openPreview } from "./path-link.tsx";
import { isDrawable, PreviewBody, Remark } from "./preview-body.tsx";

/** A file or folder as it is now. It is read again as the agent changes files. */
export function FilePreview({ agent, path: asked, line }: Mention & { agent: Agent }) {
  const { value: preview, error } = useLoaded(
    () => call("previews.read", { to: agent.id, path: asked }),
    useFileChanges(),
  );
  const [asSource, setAsSource] = useState(line !== undefined);
  const { path = asked, parent } = preview ?? {};
  return (
    <>
      <div className="flex min-h-10 shrink-0 items-center gap-1 border-b py-1 pr-3 pl-4">
        <p className="wrap-anywhere mr-auto font-mono text-xs">{revealedLine(inside(agent.folder, path) ?? path)}</p>
        {preview && isDrawable(preview) && (
          <Button look="quiet" size="small" onClick={() => setAsSource(!asSource)}>
            {asSource ? "Show rendered" : "Show source"}
          </Button>
        )}
        {parent && (
          <IconButton
            size="small-icon"
            icon={CornerLeftUp}
            label="Show its folder"
            onClick={() => openPreview({ path: parent })}
          />
        )}
        <CopyButton label="Copy path" text={path} />
      </div>
      {preview?.type === "text" && preview.cut && (
        <p className="border-b bg-warning-soft px-4 py-1.5 text-warning text-xs">
          This file holds {formatBytes(preview.bytes)}. Only its beginning is shown.
        </p>
      )}
      {error || !preview ? (
        <Remark>{error ?? "Loading…"}</Remark>
      ) : (
        <ScrollBox label="Contents" className="min-h-0 flex-1">
          <PreviewBody preview={preview} line={line} asSource={asSource} />
        </ScrollBox>
      )}
    </>
  );
}
