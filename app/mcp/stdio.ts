import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import spawn from "cross-spawn";
import { formatBytes } from "../contract/format-bytes.ts";
import { within } from "../deadline.ts";
import type { Environment } from "../home.ts";
import { endWindowsTree } from "../shell/end-processes.ts";

/** Room for a few screenshots. A server that sends more in one message is ended. */
export const MAX_MESSAGE_BYTES = 32 * 1024 ** 2;
/** Longer than the guard takes to reach KILL. */
const END_GRACE_MS = 2_000;
/** How a shell exits when a program is missing. */
const NOT_FOUND = 127;

/**
 * Leaves a guard in the server's process group, and becomes the server. The guard waits on a pipe that only the host
 * holds, so however the host ends, the kernel tells it. On Windows, a server sees only its stdin close.
 */
const GUARDED = `(trap '' TERM; read _ <&3; kill -TERM 0; command -p sleep 1; kill -KILL 0) </dev/null >/dev/null 2>&1 &
exec "$@" 3<&-`;

export interface Launch {
  command: string;
  args: string[];
  env: Environment;
  cwd: string;
  onOutput(text: string): void;
  onExit(how: string): void;
}

/** The client's own transport would leave a server, or its children, running after a `kill -9`. */
export function stdioTransport({ command, args, env, cwd, onOutput, onExit }: Launch): Transport {
  const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
  const closed = Promise.withResolvers<void>();
  let child: ChildProcess | undefined;

  function receive(chunk: Buffer) {
    try {
      buffer.append(chunk);
    } catch {
      onOutput(`It sent a message of over ${formatBytes(MAX_MESSAGE_BYTES)}.\n`);
      return void transport.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        onOutput("It printed a line that is not an MCP message.\n");
      }
    }
  }

  const transport: Transport = {
    async start() {
      child =
        process.platform === "win32"
          ? spawn(command, args, { env, cwd, windowsHide: true })
          : spawn("/bin/sh", ["-c", GUARDED, "sh", command, ...args], {
              env,
              cwd,
              detached: true,
              stdio: ["pipe", "pipe", "pipe", "pipe"],
            });
      for (const stream of child.stdio) stream?.on("error", () => {});
      child.stdout?.on("data", receive);
      child.stderr?.setEncoding("utf8").on("data", onOutput);
      child.on("error", (error) => onOutput(`${error.message}\n`));
      child.once("exit", () => void transport.close());
      child.once("close", (code, signal) => {
        const advice = command.includes(" ") ? ' Its "command" is the program alone: put the rest in "args".' : "";
        if (code === NOT_FOUND)
          onExit(`${command}, or a program that it needs, is not installed or not on PATH.${advice}`);
        else onExit(signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`);
        transport.onclose?.();
        closed.resolve();
      });
      await once(child, "spawn");
    },

    send: async (message) => void child?.stdin?.write(serializeMessage(message)),

    async close() {
      if (!child) return;
      child.stdin?.end();
      if (child.stdio[3]) child.stdio[3].destroy();
      // There `npx` is a script, and the server is a child of the shell that runs it.
      else if (child.pid && child.exitCode === null) await endWindowsTree(child.pid);
      await within(END_GRACE_MS, closed.promise);
      // Something that left the group may still hold them open.
      for (const stream of child.stdio) stream?.destroy();
    },
  };
  return transport;
}
