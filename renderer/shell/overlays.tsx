import { DeleteConeDialog, NewConeDialog, RenameConeDialog } from "../cones/cone-dialogs.tsx";
import { Rail } from "../cones/rail.tsx";
import { GoalDialog } from "../memory/goal-dialog.tsx";
import { FullAccessDialog } from "../permissions/full-access-dialog.tsx";
import { NeedsYouDialog } from "../questions/needs-you-dialog.tsx";
import { InstructionsDialog } from "../refine/instructions-dialog.tsx";
import { RewindDialog } from "../rewind/rewind-dialog.tsx";
import { NewScoopDialog } from "../scoops/new-scoop-dialog.tsx";
import { DropScoopDialog, RenameScoopDialog } from "../scoops/scoop-dialogs.tsx";
import { SearchDialog } from "../search/search-dialog.tsx";
import { SettingsDialog } from "../settings/settings-dialog.tsx";
import { deferred } from "../ui/deferred.tsx";
import { Drawer } from "../ui/drawer.tsx";
import { UsagePage } from "../usage/usage-page.tsx";
import { ShortcutsDialog } from "./shortcuts-dialog.tsx";
import { closeOverlay, useView } from "./view-store.ts";

const LicksPage = deferred(async () => (await import("../licks/licks-page.tsx")).LicksPage);

export function Overlays() {
  const overlay = useView((view) => view.overlay);
  switch (overlay?.type) {
    case "settings":
      return <SettingsDialog key={overlay.section} provider={overlay.provider} section={overlay.section} />;
    case "licks":
      return <LicksPage />;
    case "needs-you":
      return <NeedsYouDialog />;
    case "usage":
      return <UsagePage />;
    case "search":
      return <SearchDialog />;
    case "goal":
      return <GoalDialog />;
    case "rewind":
      return <RewindDialog entry={overlay.entry} edit={overlay.edit} />;
    case "shortcuts":
      return <ShortcutsDialog />;
    case "new-scoop":
      return <NewScoopDialog key={overlay.refused?.cause} {...overlay} />;
    case "rename-scoop":
      return <RenameScoopDialog scoop={overlay.scoop} />;
    case "drop-scoop":
      return <DropScoopDialog scoop={overlay.scoop} />;
    case "new-cone":
      return <NewConeDialog />;
    case "instructions":
      return <InstructionsDialog cone={overlay.cone} />;
    case "rename-cone":
      return <RenameConeDialog cone={overlay.cone} />;
    case "delete-cone":
      return <DeleteConeDialog cone={overlay.cone} />;
    case "full-access":
      return <FullAccessDialog cone={overlay.cone} />;
    case "rail":
      return (
        <Drawer label="Agents" onClose={closeOverlay}>
          <Rail />
        </Drawer>
      );
    default:
      return null;
  }
}
