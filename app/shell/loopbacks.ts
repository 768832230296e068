import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { ParlorError } from "../contract/errors.ts";
import { holdHost } from "./child.ts";

const INFO_FD = 3;

interface Loopback {
  members: number;
  /** A process inside it. */
  pid: Promise<number>;
  end(): void;
}

/** Private networks that hold nothing but localhost. Each lasts while it has a member, and no longer than the host. */
export function keepLoopbacks(bwrap: string, cat: string) {
  const loopbacks = new Map<string, Loopback>();

  function open(key: string): Loopback {
    const options = `--unshare-user --unshare-net --cap-drop ALL --die-with-parent --ro-bind / / --info-fd ${INFO_FD}`;
    const child = spawn(bwrap, [...options.split(" "), cat], {
      cwd: "/",
      env: {},
      stdio: Array(4).fill("pipe"),
      detached: true,
    });
    const { stdin, stdout, stderr } = child;
    const complaint = text(stderr);
    const end = () => {
      if (loopbacks.get(key) === loopback) loopbacks.delete(key);
      stdin.end();
    };
    const failed = once(child, "exit").then(async () => {
      throw new ParlorError("refused", (await complaint).trim());
    });
    failed.catch(end);
    // When `cat` echoes, the network is up.
    stdin.on("error", () => {}).write("\n");
    const ready = Promise.all([text(child.stdio[INFO_FD] as Readable), once(stdout, "data")]);
    const pid = Promise.race([ready, failed]).then(([info]) => {
      holdHost(child, "unref");
      return Number(JSON.parse(info)["child-pid"]);
    });
    const loopback = { members: 0, pid, end };
    loopbacks.set(key, loopback);
    return loopback;
  }

  return async function join(key: string) {
    const loopback = loopbacks.get(key) ?? open(key);
    loopback.members++;
    return { pid: await loopback.pid, leave: () => void (--loopback.members === 0 && loopback.end()) };
  };
}
