import { ExternalLink } from "lucide-react";
import { useCallback, useState } from "react";
import type { McpServer } from "../../app/contract/mcp.ts";
import { inert, revealedLine } from "../../app/contract/visible.ts";
import { useChanges } from "../host/changes.ts";
import { call } from "../host/connection.ts";
import { useReloaded } from "../host/use-reloaded.ts";
import { StepLine } from "../steps/step-line.tsx";
import { Button } from "../ui/button.tsx";
import { OutcomeLine, useAction } from "../ui/form.tsx";
import { Tag } from "../ui/tag.tsx";
import type { Tone } from "../ui/tones.ts";
import { counted } from "../ui/wording.ts";

const STATES: Record<McpServer["state"], [label: string, tone: Tone]> = {
  idle: ["Starts when needed", "plain"],
  starting: ["Starting…", "plain"],
  running: ["Running", "good"],
  "needs-sign-in": ["Needs sign-in", "warn"],
  failed: ["Failed", "error"],
  invalid: ["Cannot be used", "error"],
  off: ["Off", "plain"],
};

export function ServerRow({ server, onRemoved }: { server: McpServer; onRemoved(): void }) {
  const { name, state, tools } = server;
  const [label, tone] = STATES[state];
  const [shown, setShown] = useState<"tools" | "log">();
  const [confirming, setConfirming] = useState(false);
  const [signInPage, setSignInPage] = useState<string>();
  const { outcome, run } = useAction();
  const isUsable = state !== "off" && state !== "invalid";
  const it = { server: name };
  const disclosure = (part: typeof shown) => ({
    open: shown === part,
    onToggle: () => setShown(shown === part ? undefined : part),
  });
  const action = (text: string, act: () => Promise<unknown>, look: "quiet" | "primary" | "danger" = "quiet") => (
    <Button size="small" look={look} onClick={() => run(act)}>
      {text}
    </Button>
  );

  async function signIn() {
    const page = await call("mcp.signIn", it);
    if (!page) return call("mcp.restart", it);
    setSignInPage(page.url);
    if (!page.opened) window.open(page.url, "_blank", "noopener,noreferrer");
  }

  return (
    <li aria-label={name} className="flex flex-col gap-1.5 px-3.5 py-3">
      <div>
        <p className="flex items-center gap-2 font-medium text-sm">
          <span className="truncate">{revealedLine(name)}</span>
          <Tag role="status" tone={tone}>
            {label}
          </Tag>
        </p>
        <p data-private title={server.target} className="mt-0.5 truncate font-mono text-faint text-xs">
          {revealedLine(server.target)}
        </p>
      </div>
      {(state === "failed" || state === "invalid") && (
        <p data-private className="wrap-anywhere text-danger text-sm">
          {inert(server.problem ?? "")}
        </p>
      )}
      {state === "needs-sign-in" && signInPage && (
        <a href={signInPage} target="_blank" rel="noreferrer" className="flex items-center gap-1.5 text-sm underline">
          Finish signing in, in your browser <ExternalLink className="size-3.5" />
        </a>
      )}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {tools && <StepLine {...disclosure("tools")}>{counted(tools.length, "tool")}</StepLine>}
        {isUsable && <StepLine {...disclosure("log")}>Log</StepLine>}
        <div className="-mr-2 ml-auto flex flex-wrap justify-end gap-0.5">
          {state === "needs-sign-in"
            ? action("Sign in", signIn, "primary")
            : isUsable && action(state === "idle" ? "Start" : "Restart", () => call("mcp.restart", it))}
          {server.signedIn && action("Sign out", () => call("mcp.signOut", it))}
          {state !== "invalid" &&
            action(isUsable ? "Turn off" : "Turn on", () => call("mcp.enable", { ...it, enabled: !isUsable }))}
          {confirming && action("Remove it", () => call("mcp.remove", it).then(onRemoved), "danger")}
          <Button size="small" look="quiet" onClick={() => setConfirming(!confirming)}>
            {confirming ? "Keep" : "Remove"}
          </Button>
        </div>
      </div>
      <OutcomeLine outcome={outcome} />
      {shown === "tools" && (
        <ul data-private aria-label="Tools" className="well divide-y text-xs">
          {tools?.map((tool) => (
            <li key={tool.name} className="wrap-anywhere px-3 py-1.5">
              <p className="font-mono">{revealedLine(tool.name)}</p>
              <p className="line-clamp-2 text-muted">{inert(tool.description)}</p>
            </li>
          ))}
        </ul>
      )}
      {shown === "log" && isUsable && <Log server={name} />}
    </li>
  );
}

function Log({ server }: { server: string }) {
  const read = useCallback(() => call("mcp.log", { server }), [server]);
  const { value } = useReloaded(read, useChanges("mcp"));
  return (
    // Reversed, so that it opens at its end and stays there.
    <section
      data-private
      aria-label={`Log of ${server}`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
      tabIndex={0}
      className="well flex max-h-56 flex-col-reverse overflow-y-auto!"
    >
      <pre className="wrap-anywhere whitespace-pre-wrap px-3 py-2 text-muted text-xs">
        {value === "" ? "Nothing since Parlor started." : inert(value ?? " ")}
      </pre>
    </section>
  );
}
