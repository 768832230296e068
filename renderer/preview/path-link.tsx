import { createContext, type ReactNode, use } from "react";
import { useChat } from "../chat/chat-store.ts";
import { openPanel } from "../shell/panel-store.ts";
import { useExists } from "./existing.ts";
import { LocalPicture } from "./local-picture.tsx";
import { type Mention, readMention } from "./mentions.ts";

/** Inside a previewed document: the folder that its relative paths start from. */
export const PathsFrom = createContext<string | null>(null);

export function openPreview(mention: Mention): void {
  const { agent } = useChat.getState();
  if (agent) openPanel(agent, { type: "preview", ...mention });
}

interface PathLinkProps {
  mention: Mention;
  label?: string;
  className: string;
  children: ReactNode;
}

/** Neither a button, which cannot break across lines, nor an anchor, which would need an address. */
export function PathLink({ mention, label, className, children }: PathLinkProps) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: see above
    <span
      role="link"
      tabIndex={0}
      aria-label={label}
      title={label}
      onClick={() => openPreview(mention)}
      onKeyDown={({ key }) => key === "Enter" && openPreview(mention)}
      className={`cursor-pointer rounded-sm ${className}`}
    >
      {children}
    </span>
  );
}

/** Text that links to a preview if it names something that exists. A document's image, which has `alt`, is also shown. */
export function MentionView({ text, alt, children }: { text: string; alt?: string; children: ReactNode }) {
  const from = use(PathsFrom);
  const mention = readMention(text);
  const path =
    mention && (from === null || /^([/~]|\w:)/.test(mention.path) ? mention.path : `${from}/${mention.path}`);
  if (!useExists(path) || !path) return children;
  return (
    <PathLink
      mention={{ ...mention, path }}
      className="underline decoration-accent/45 underline-offset-3 hover:text-accent-strong hover:decoration-accent"
    >
      {alt === undefined || from === null ? children : <LocalPicture path={path} alt={alt} instead={children} />}
    </PathLink>
  );
}
