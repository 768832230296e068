import {
  AppWindow,
  Blocks,
  ChevronDown,
  FilePen,
  FileText,
  Globe,
  ShieldCheck,
  SquareTerminal,
  Trash2,
} from "lucide-react";
import type { Action, Approval, Pending, Scope } from "../../app/contract/pending.ts";
import { commandRights, describeScope, UNFENCED_WARNING } from "../../app/contract/permission-wording.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { capitalised } from "../ui/wording.ts";
import { ActionView } from "./action-view.tsx";
import { settle } from "./pending.ts";
import { QuestionFrame } from "./question-frame.tsx";

export function ApprovalCard({ pending, approval }: { pending: Pending; approval: Approval }) {
  const { action, reason, scopes } = approval;
  return (
    <QuestionFrame
      pending={pending}
      {...headingOf(action)}
      allow="Allow once"
      refuse="Deny"
      notePlaceholder="with a note (optional)"
      actions={<Always scopes={scopes} onChoose={(always) => settle(pending, { allowed: true, always })} />}
    >
      <p className="wrap-anywhere -mt-2 text-muted text-sm">{revealedLine(reason)}</p>
      <ActionView action={action} />
      {action.type === "command" && action.unfenced && <Callout tone="warn">{UNFENCED_WARNING}</Callout>}
    </QuestionFrame>
  );
}

function headingOf(action: Action) {
  switch (action.type) {
    case "command":
      return { icon: SquareTerminal, title: `Run this command${commandRights(action)}?` };
    case "file":
      return action.access === "read"
        ? { icon: FileText, title: "Read this?" }
        : { icon: FilePen, title: "Make this change?" };
    case "drop":
      return { icon: Trash2, title: "Drop this scoop?" };
    case "scoops":
      return { icon: Globe, title: "Give these scoops the network?" };
    case "window":
      return { icon: AppWindow, title: `${revealedLine(action.summary)}?` };
    case "mcp":
      return { icon: Blocks, title: "Call this MCP tool?" };
    case "fetch":
      return { icon: Globe, title: "Fetch this page?" };
  }
}

function Always({ scopes, onChoose }: { scopes: Scope[]; onChoose(index: number): void }) {
  const [first, second] = scopes;
  if (!first) return null;
  if (!second)
    return (
      <Button className="h-auto! min-h-8 max-w-full py-1" title="For this cone only" onClick={() => onChoose(0)}>
        <span className="wrap-anywhere whitespace-normal text-left">Always allow {describeScope(first)}</span>
      </Button>
    );
  return (
    <Menu
      trigger={
        <Button>
          Always allow <ChevronDown className="size-3.5 text-faint" />
        </Button>
      }
    >
      {scopes.map(describeScope).map((scope, index) => (
        <MenuItem key={scope} icon={ShieldCheck} label={capitalised(scope)} onClick={() => onChoose(index)} />
      ))}
    </Menu>
  );
}
