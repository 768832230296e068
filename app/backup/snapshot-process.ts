// A process rather than a thread: copying a large database is one native call, and quitting must not wait for it.
import { messageOf } from "../contract/errors.ts";
import { isDamage } from "../store/storage-error.ts";
import { EXIT_DAMAGED, takeSnapshot } from "./snapshot.ts";

const [database = "", copy = ""] = process.argv.slice(2);
process.umask(0o077);
try {
  takeSnapshot(database, copy);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = isDamage(error) ? EXIT_DAMAGED : 1;
}
