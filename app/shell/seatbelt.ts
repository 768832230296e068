import { spawn } from "node:child_process";
import { dirname } from "node:path";
import type { Environment } from "../home.ts";
import { type Access, accessAt, type Fence } from "../policy/fence.ts";
import type { Confine } from "./sandbox.ts";

const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

/** What any program needs. No service that opens apps, holds the pasteboard or unlocks the keychain is among them. */
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow ipc-posix-sem)
(allow file-read-metadata)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership") (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.system.logger"))`;

const DEVICES = `(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(deny file-read-data (regex #"^/dev/tty"))`;

const LOOPBACK = `(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`;

const NETWORK = `(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow system-socket)
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.networkd") (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))`;

const VERDICTS: Record<Access, string[]> = {
  read: ["allow file-read*"],
  write: ["allow file-read* file-write*"],
  guarded: ["deny file-write*"],
  none: ["deny file-read-data file-write*"],
  secret: ["deny file-read* file-write* file-link"],
};

/** macOS's sandbox. */
export const seatbelt: Confine = (fence) => {
  const { profile, paths } = profileFor(fence);
  const options = ["-p", profile, ...paths.map((path, index) => `-DP${index}=${path}`), "--"];
  const start = (argv: string[], env: Environment, cwd = "/") =>
    spawn(SANDBOX_EXEC, [...options, ...argv], { cwd, env, detached: true });
  return {
    identity: options.join("\0"),
    ownsProcesses: false,
    startAlone: start,
    start: async (argv, env) => start(argv, env),
  };
};

/** The last rule that matches decides. Paths are parameters, so that no name can be read as part of the profile. */
export function profileFor({ rules, authority, agentSocket }: Fence): { profile: string; paths: string[] } {
  const paths: string[] = [];
  const param = (path: string) => `(param "P${paths.includes(path) ? paths.indexOf(path) : paths.push(path) - 1}")`;
  const secretsLast = rules.toSorted((a, b) => Number(a.access === "secret") - Number(b.access === "secret"));
  const files = secretsLast.flatMap(({ path, access }) =>
    VERDICTS[access].map((verdict) => `(${verdict} (subpath ${param(path)}))`),
  );

  // Rules go by path, so renaming a folder would carry what it holds out from under them.
  const pinned = new Set<string>();
  for (const { path } of rules.filter(({ access }) => access !== "read")) {
    for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
      if (accessAt(rules, folder) === "write") pinned.add(folder);
    }
  }
  const pins = [...new Set([...pinned, ...authority.writable, authority.temp])].map(
    (folder) => `(deny file-write-unlink (literal ${param(folder)}))`,
  );
  const sockets = [
    "(allow system-socket (socket-domain AF_UNIX))",
    `(allow network-outbound (remote unix-socket (path-literal ${param(agentSocket)})))`,
    `(allow network-bind (local unix-socket (subpath ${param(authority.temp)})))`,
    `(allow network-outbound (remote unix-socket (subpath ${param(authority.temp)})))`,
  ];
  const profile = [BASE, ...files, ...pins, DEVICES, ...sockets, authority.network ? NETWORK : LOOPBACK].join("\n");
  return { profile, paths };
}
