import type { ReactNode } from "react";
import type { Action } from "../../app/contract/pending.ts";
import { SCOOPS_NETWORK } from "../../app/contract/permission-wording.ts";
import { revealed, revealedLine } from "../../app/contract/visible.ts";
import { Diff } from "../code/diff.tsx";
import { withTilde } from "../folders/paths.ts";
import { useHost } from "../host/host-store.ts";
import { LongText } from "../ui/long-text.tsx";

/**
 * Exactly what will happen. A command has no scroll box that could hide its end, and every character
 * stands in the order in which it is read, even among right-to-left letters.
 */
export function ActionView({ action }: { action: Action }) {
  return (
    <div className="well divide-y font-mono text-xs/5 **:[unicode-bidi:bidi-override]">
      <Parts action={action} />
    </div>
  );
}

function Parts({ action }: { action: Action }): ReactNode {
  const userHome = useHost((host) => host.userHome);
  const shown = (path: string) => revealedLine(withTilde(path, userHome));
  switch (action.type) {
    case "command":
      return (
        <>
          <div className="flex gap-2 px-3 py-2">
            <span className="select-none text-faint">$</span>
            <LongText text={revealed(action.command)} />
          </div>
          <Remark>in {shown(action.folder)}</Remark>
        </>
      );
    case "file":
      return (
        <>
          <p className="wrap-anywhere whitespace-pre-wrap px-3 py-2">{shown(action.path)}</p>
          {action.patch && <Diff unclipped path={action.path} patch={revealed(action.patch)} />}
          {action.cut && <Remark>The change goes on: it is too long to show whole.</Remark>}
        </>
      );
    case "drop":
      return <p className="px-3 py-2">scoop:{action.scoop}</p>;
    case "scoops":
      return <Remark>{SCOOPS_NETWORK}</Remark>;
    case "window":
      return action.terms.map((term) => (
        <div key={term} className="flex px-3 py-1.5">
          <LongText text={revealedLine(term)} />
        </div>
      ));
    case "mcp":
      return (
        <>
          <p className="wrap-anywhere px-3 py-2 text-muted">
            {revealedLine(action.server)}:{" "}
            <strong className="font-semibold text-ink">{revealedLine(action.tool)}</strong>
          </p>
          {action.input !== "{}" && (
            <div className="flex px-3 py-2">
              <LongText text={revealed(action.input)} />
            </div>
          )}
        </>
      );
    case "fetch": {
      const { origin } = new URL(action.url);
      return (
        <p className="wrap-anywhere px-3 py-2 text-muted">
          <strong className="font-semibold text-ink">{origin}</strong>
          {action.url.slice(origin.length)}
        </p>
      );
    }
  }
}

function Remark({ children }: { children: ReactNode }) {
  return <p className="wrap-anywhere px-3 py-1 font-sans text-faint">{children}</p>;
}
