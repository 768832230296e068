import { ChevronRight, Plus } from "lucide-react";
import { memo, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Agent } from "../../app/contract/agents.ts";
import { RailRow } from "../cones/rail-row.tsx";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { openOverlay } from "../shell/view-store.ts";
import { InBatches } from "../ui/in-batches.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { ScoopMark } from "./scoop-mark.tsx";
import { ScoopMenuItems } from "./scoop-menu-items.tsx";
import { ScoopFigures, ScoopState } from "./scoop-state.tsx";
import { useScoops } from "./scoop-store.ts";
import { isStarting } from "./starting.ts";
import { scoopsUnder } from "./tree.ts";

const BRANCH = "ml-4.5 flex flex-col gap-px border-l pl-1";
const QUIET_ROW =
  "flex h-7 items-center gap-1.5 rounded-md px-2 text-faint text-xs -outline-offset-2 transition-colors hover:bg-hover hover:text-ink";

/** A cone's live scoops. The active cone also offers a new one, and those that were dropped. */
export function ScoopTree({ cone }: { cone: Agent }) {
  const isActive = useHost((host) => host.activeCone === cone.id);
  return (
    <>
      <Branch parent={cone} />
      {isActive && <Footer cone={cone} />}
    </>
  );
}

function Branch({ parent }: { parent: Agent }) {
  const scoops = useHost(useShallow((host) => scoopsUnder(host.agents, parent.id)));
  return scoops.length > 0 && <ScoopList label={`Scoops of ${parent.name}`} scoops={scoops} />;
}

function ScoopList({ label, scoops }: { label: string; scoops: Agent[] }) {
  return (
    <ul aria-label={label} className={BRANCH}>
      <InBatches>
        {scoops.map((scoop) => (
          <ScoopRow key={scoop.id} agent={scoop} />
        ))}
      </InBatches>
    </ul>
  );
}

const ScoopRow = memo(function ScoopRow({ agent }: { agent: Agent }) {
  const unread = useScoops((store) => store.unread.includes(agent.id));
  return (
    <li>
      <RailRow
        small
        agent={agent}
        unread={unread}
        figures={<ScoopFigures agent={agent} />}
        mark={<ScoopMark agent={agent} className="mx-0.5 size-4.5" />}
        menu={!isStarting(agent) && <ScoopMenuItems scoop={agent} />}
      >
        <ScoopState agent={agent} />
      </RailRow>
      {!agent.archived && <Branch parent={agent} />}
    </li>
  );
});

function Footer({ cone }: { cone: Agent }) {
  const [open, setOpen] = useState(false);
  const [pages, setPages] = useState(1);
  const live = useHost(({ agents }) => agents.flatMap(({ id, archived }) => (archived ? [] : id)).join());
  const [hasSome, setHasSome] = useState(false);
  // While the list is closed, all that matters is whether there is one.
  const { value } = useLoaded(
    async () => {
      const dropped = await droppedOf(cone, pages);
      setHasSome(dropped.scoops.length > 0);
      return dropped;
    },
    open || !hasSome ? `${pages} ${live}` : "closed",
  );

  return (
    <>
      <div className="ml-4.5 flex justify-between border-l border-l-transparent pt-px pl-1.5">
        <button type="button" className={QUIET_ROW} onClick={() => openOverlay({ type: "new-scoop", cone })}>
          <Plus className="mr-0.5 size-3.5" /> New scoop
        </button>
        {hasSome && (
          <button type="button" className={QUIET_ROW} aria-expanded={open} onClick={() => setOpen(!open)}>
            Dropped <ChevronRight className={`size-3 transition-transform ${open ? "rotate-90" : ""}`} />
          </button>
        )}
      </div>
      {open && hasSome && value && <ScoopList label="Dropped scoops" scoops={value.scoops} />}
      {open && value?.more && (
        <button type="button" className={`${QUIET_ROW} ml-6`} onClick={() => setPages(pages + 1)}>
          Show older ones
        </button>
      )}
    </>
  );
}

async function droppedOf(cone: Agent, pages: number) {
  const scoops = new Map<string, Agent>();
  let more = true;
  for (let page = 0; page < pages && more; page++) {
    const next = await call("scoops.dropped", { to: cone.id, skip: scoops.size });
    for (const scoop of next.scoops) scoops.set(scoop.id, scoop);
    more = next.more;
  }
  return { scoops: [...scoops.values()], more };
}
