import { FRAME_PROBE_PATH, FRAME_SANDBOX } from "../../app/contract/sprinkles.ts";

/** The probe takes milliseconds. One that is still silent did not load. */
const PROBE_LIMIT_MS = 20_000;

const UNSAFE =
  "This browser cannot keep a page off the network, so Parlor does not show it. Use the desktop app, or Chrome or Edge 152 or later.";
const UNKNOWN = "Parlor could not check that this browser keeps a page off the network. Reload to try again.";

let verdict: Promise<void> | undefined;

/**
 * Rejects unless the browser is seen to obey the header that closes WebRTC and DNS hints. Leaving out a page's scripts
 * would not do instead, since a hint is plain HTML. The desktop closes both roads itself.
 */
export async function demandConfinement(): Promise<void> {
  if (window.parlor) return;
  verdict ??= probe().catch((error) => {
    verdict = undefined;
    throw error;
  });
  return verdict;
}

async function probe(): Promise<void> {
  const frame = Object.assign(document.createElement("iframe"), {
    hidden: true,
    sandbox: FRAME_SANDBOX,
    src: FRAME_PROBE_PATH,
  });
  const signal = AbortSignal.timeout(PROBE_LIMIT_MS);
  const obeys = await new Promise((resolve) => {
    addEventListener("message", (event) => event.source === frame.contentWindow && resolve(event.data), { signal });
    signal.addEventListener("abort", () => resolve(null));
    document.body.append(frame);
  });
  frame.remove();
  if (obeys !== true) throw new Error(obeys === false ? UNSAFE : UNKNOWN);
}
