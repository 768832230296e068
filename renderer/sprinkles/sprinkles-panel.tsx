import { Candy, List } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { type Sprinkle, whySilent } from "../../app/contract/sprinkles.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { usePanel } from "../shell/panel-store.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { ListButton } from "../ui/list-button.tsx";
import { attempt } from "../ui/toasts.tsx";
import { PageView } from "./page-view.tsx";
import { useSprinkles } from "./sprinkle-store.ts";

const show = (name?: string) => usePanel.setState({ panel: { type: "sprinkles", name } });

function useOwner({ owner }: Sprinkle): Agent | undefined {
  return useHost(({ agents }) => agents.find(({ id, archived }) => id === owner && !archived));
}

/** One sprinkle, or without a name the list of them. */
export function SprinklesPanel({ agent, name }: { agent: Agent; name?: string }) {
  const sprinkles = useSprinkles();
  const shown = sprinkles.find((sprinkle) => sprinkle.name === name);
  if (shown) return <OneSprinkle key={shown.name} sprinkle={shown} beside={agent} />;
  return (
    <div className="overflow-y-auto p-2">
      {name !== undefined && <p className="p-2 text-muted text-sm">This sprinkle has been removed.</p>}
      {sprinkles.length === 0 && <p className="p-2 text-muted text-sm">Ask a cone for a panel, and it shows here.</p>}
      <ul>
        {sprinkles.map((sprinkle) => (
          <Listed key={sprinkle.name} sprinkle={sprinkle} />
        ))}
      </ul>
    </div>
  );
}

function Listed({ sprinkle }: { sprinkle: Sprinkle }) {
  const owner = useOwner(sprinkle);
  return (
    <li>
      <ListButton icon={Candy} name={sprinkle.name} onClick={() => show(sprinkle.name)}>
        <span className="ml-auto truncate text-faint">{owner?.name ?? "No owner"}</span>
      </ListButton>
    </li>
  );
}

function OneSprinkle({ sprinkle, beside }: { sprinkle: Sprinkle; beside: Agent }) {
  const { name, revision, strangers } = sprinkle;
  const owner = useOwner(sprinkle);
  const silence = whySilent(owner, strangers);
  const heir = owner ?? beside;
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3 p-3">
      {silence && (
        <div role="status" className="flex flex-col items-start gap-2 rounded-lg bg-warning-soft p-3 text-sm">
          <p className="wrap-anywhere">
            {silence}
            {!owner && strangers.length > 0 && ` ${strangers.join(" or ")} may have written it.`}
          </p>
          {!heir.archived && (
            <Button size="small" onClick={() => attempt(call("sprinkles.assign", { name, revision, to: heir.id }))}>
              Let it send to {heir.name}
            </Button>
          )}
        </div>
      )}
      <PageView
        page={{ name }}
        revision={revision}
        title={`Sprinkle ${name}`}
        byline={owner ? `A page that answers to ${owner.name}` : "A page that is no part of Parlor"}
        actions={<IconButton icon={List} size="small-icon" label="All sprinkles" onClick={() => show()} />}
      />
    </div>
  );
}
