import { useEffect } from "react";
import { ChatPage } from "../chat/chat-page.tsx";
import { Rail } from "../cones/rail.tsx";
import { useFirstRun } from "../first-run/use-first-run.ts";
import { useConnection } from "../host/connection.ts";
import { agentOnScreen, useHost, useHostStore } from "../host/host-store.ts";
import { usePaletteOpen } from "../palette/palette-store.ts";
import { PermissionBanners } from "../permissions/permission-banners.tsx";
import { AskingElsewhere } from "../scoops/scoop-notes.tsx";
import { useDrivers } from "../screen/driver.ts";
import { listenForTyping } from "../screen/typing.ts";
import { useTerminalShown } from "../terminal/shown.ts";
import { Button } from "../ui/button.tsx";
import { deferred, loadDeferred } from "../ui/deferred.tsx";
import { Fallback } from "../ui/fallback.tsx";
import { Splash } from "../ui/splash.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { Banners } from "./banners.tsx";
import { Header } from "./header.tsx";
import { usePanel } from "./panel-store.ts";
import { listenForShortcuts } from "./shortcuts.ts";
import { useView } from "./view-store.ts";

const FirstRun = deferred(async () => (await import("../first-run/first-run.tsx")).FirstRun);
const TerminalPanel = deferred(async () => (await import("../terminal/terminal-panel.tsx")).TerminalPanel);
const SidePanel = deferred(async () => (await import("./side-panel.tsx")).SidePanel);
const Palette = deferred(async () => (await import("../palette/palette.tsx")).Palette);
const DriverQuestions = deferred(async () => (await import("../screen/driver-questions.tsx")).DriverQuestions);
const AskAbout = deferred(async () => (await import("../references/ask-about.tsx")).AskAbout);
const Overlays = deferred(async () => (await import("./overlays.tsx")).Overlays);

export function App() {
  const loaded = useHostStore((host) => host !== null);
  return <Fallback instead={(fault) => <Broken fault={fault} />}>{loaded ? <Shell /> : <Unreached />}</Fallback>;
}

function Shell() {
  const agent = useHost(agentOnScreen);
  const railShown = useView((view) => view.wide && view.railShown);
  const cone = useHost((host) => host.activeCone);
  const terminalShown = useTerminalShown(({ cones }) => cones.includes(cone));
  const panel = usePanel((shown) => (shown.agent === agent?.id ? shown.panel : undefined));
  const hasOverlay = useView((view) => view.overlay !== null);
  const paletteOpen = usePaletteOpen();
  const isDriven = useDrivers((agents) => agents.length > 0);
  const firstRun = useFirstRun();
  const title = agent && !firstRun.active ? `${agent.name} · Parlor` : "Parlor";
  useEffect(loadDeferred, []);
  useEffect(listenForShortcuts, []);
  useEffect(listenForTyping, []);
  useEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <div className={`flex h-full ${panel ? "max-roomy:invisible" : ""}`}>
      {railShown && firstRun.active === false && <Rail />}
      <main className="flex min-w-0 flex-1 flex-col">
        {agent && firstRun.active && <FirstRun cone={agent} onDone={firstRun.finish} />}
        {agent && firstRun.active === false && (
          <>
            <Header agent={agent} railShown={railShown} />
            {!agent.scoop && <PermissionBanners agent={agent} />}
            <AskingElsewhere agent={agent} />
            <Banners />
            <div data-private className="contents">
              <ChatPage key={agent.id} agent={agent} />
            </div>
            {terminalShown && <TerminalPanel key={`terminal ${cone}`} cone={cone} />}
          </>
        )}
      </main>
      {agent && panel && <SidePanel agent={agent} panel={panel} />}
      {agent && !agent.archived && <AskAbout agent={agent} />}
      {hasOverlay && <Overlays />}
      {paletteOpen && <Palette />}
      {isDriven && <DriverQuestions />}
      <Toasts />
    </div>
  );
}

function Unreached() {
  if (useConnection() !== "offline") return null;
  return (
    <main className="h-full">
      <h1 className="sr-only">Parlor</h1>
      <Splash
        title="Waiting for Parlor"
        text="This window connects by itself once Parlor is running. If it already is, open the address it printed when it started."
      />
    </main>
  );
}

function Broken({ fault }: { fault: string }) {
  return (
    <main className="h-full">
      <h1 className="sr-only">Parlor</h1>
      <Splash title="The window ran into a problem" text="Your cones go on working, and your drafts are safe.">
        <Button look="primary" onClick={() => location.reload()}>
          Reload the window
        </Button>
        <p className="wrap-anywhere mt-7 text-center font-mono text-faint text-xs">{fault}</p>
      </Splash>
    </main>
  );
}
