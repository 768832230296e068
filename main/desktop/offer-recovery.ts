import { dialog } from "electron";
import { recover } from "../../app/backup/recover.ts";
import type { Home } from "../../app/home.ts";
import { backedUpAt } from "../../app/store/damage.ts";

/** For a start that found the database damaged. True once the user has had it replaced. */
export async function offerRecovery(home: Home): Promise<boolean> {
  const madeAt = backedUpAt(home);
  const { response } = await dialog.showMessageBox({
    type: "error",
    message: "Parlor's database is damaged",
    detail: madeAt
      ? `Parlor can go back to the automatic backup of ${madeAt}. What was said since then will be missing, but no file in your folders changes. The damaged database is kept.`
      : "There is no automatic backup yet. Parlor can start with no conversations, and with your settings, keys and files as they are. The damaged database is kept.",
    buttons: ["Quit", madeAt ? "Use the backup" : "Start afresh"],
    cancelId: 0,
  });
  if (response === 0) return false;
  await dialog.showMessageBox({ message: "Parlor has recovered", detail: await recover(home) });
  return true;
}
