import { type ChildProcessWithoutNullStreams as Child, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Writable } from "node:stream";
import { ParlorError } from "../contract/errors.ts";
import type { Environment, Home } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import { ONLY_HOLD, openVerified } from "../tools/verified-open.ts";
import { keepLoopbacks } from "./loopbacks.ts";
import { mountPlanner } from "./mounts.ts";
import type { Confine } from "./sandbox.ts";

/** What builds the fence runs outside it, so it must not come from a folder that an agent could write. */
const SYSTEM_FOLDER = /^((\/usr(\/local)?)?\/s?bin|\/run\/current-system\/sw\/bin|\/nix\/store\/[^/]+\/bin)\/?$/;
const ARGS_FD = 3;

const ISOLATION = "--unshare-user --unshare-pid --unshare-ipc --unshare-cgroup-try --cap-drop ALL --die-with-parent";

/**
 * Abstract sockets, such as X11's, come with the host's network and have no path to mask. Landlock closes them from
 * Linux 6.12 on (calls 444 and 446, with scope 1), and perl is the one usual program that can make a system call.
 */
const WITHOUT_ABSTRACT_SOCKETS =
  'my $scope = pack("QQQ", 0, 0, 1); my $fd = syscall(444, $scope, 24, 0); syscall(446, $fd, 0) if $fd >= 0; exec { $ARGV[0] } @ARGV';

/** Linux's sandbox. Each program gets its own processes and mounts, inside the loopback of its authority. */
export function bubblewrap(home: Home, { PATH = "" }: Environment): Confine {
  const folders = PATH.split(delimiter).filter((folder) => SYSTEM_FOLDER.test(folder));
  const find = (name: string) => folders.map((folder) => join(folder, name)).find(existsSync);
  const [bwrap, nsenter, cat, perl] = ["bwrap", "nsenter", "cat", "perl"].map(find);
  if (!bwrap) throw new ParlorError("not-found", "bubblewrap is not installed. Install the bubblewrap package");
  if (!nsenter || !cat) throw new ParlorError("not-found", "nsenter is not installed. Install the util-linux package");
  const joinLoopback = keepLoopbacks(bwrap, cat);
  const mountsFor = mountPlanner(realOrSame(home.user));

  return (fence) => {
    const { network, readable, writable, temp } = fence.authority;
    const { args: mounts, held, identity } = mountsFor(fence);

    function start(
      [program, ...before]: [string, ...string[]],
      argv: string[],
      env: Environment,
      cwd: string,
      more: string[],
    ): Child {
      using opened = new DisposableStack();
      const fds = held.map((path) => opened.adopt(openVerified(path, ONLY_HOLD), closeSync));
      const args = [...before, "--args", String(ARGS_FD), "--", ...argv];
      // The command's variables could steer the loader of a program that is not fenced yet. A session of its own
      // has no terminal to type into.
      const child = spawn(program, args, {
        cwd: "/",
        env: {},
        stdio: ["pipe", "pipe", "pipe", "pipe", ...fds],
        detached: true,
      });
      const options = [
        ...ISOLATION.split(" "),
        ...more,
        ...mounts.map((arg) => (typeof arg === "number" ? ARGS_FD + 1 + arg : arg)),
        ...Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : ["--setenv", name, value])),
        ...["--chdir", cwd],
      ];
      const pipe = child.stdio[ARGS_FD] as Writable;
      pipe.on("error", () => {}).end(`${options.join("\0")}\0`, () => pipe.destroy());
      return child as Child;
    }

    return {
      identity: `${network}${identity}`,
      ownsProcesses: true,
      startAlone: (argv, env, cwd) => start([bwrap], argv, env, cwd, ["--unshare-net"]),
      async start(argv, env) {
        if (network)
          return start([bwrap], perl ? [perl, "-t", "-e", WITHOUT_ABSTRACT_SOCKETS, ...argv] : argv, env, "/", []);
        const { pid, leave } = await joinLoopback(JSON.stringify([readable, writable, temp]));
        try {
          const entering = [`--target=${pid}`, "--user", "--net", "--preserve-credentials"];
          const child = start([nsenter, ...entering, bwrap], argv, env, "/", []);
          void once(child, "exit").then(leave, leave);
          return child;
        } catch (error) {
          leave();
          throw error;
        }
      },
    };
  };
}
