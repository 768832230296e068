import { existsSync, readFileSync, statSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { MAX_CALL_BYTES } from "../../app/contract/limits.ts";
import { expect, test } from "../support/fixtures.ts";
import { startServe } from "../support/shells.ts";

const LIST = `${JSON.stringify({ id: 1, call: "cones.list", input: {} })}\n`;
const recordIn = (home) => JSON.parse(readFileSync(join(home, "private/host.json"), "utf8"));

/** The host's first answer, or null if it hangs up instead. */
function exchange(path, text) {
  const socket = connect(path).on("error", () => {});
  socket.write(text);
  return new Promise((resolve) =>
    socket.on("data", (data) => resolve(JSON.parse(data))).on("close", () => resolve(null)),
  );
}

test("the socket answers only after its token, and hangs up on an endless line", async ({ host }) => {
  const { socket, token } = recordIn(host.home);
  expect(await exchange(socket, LIST)).toBeNull();
  expect(await exchange(socket, `wrong\n${token}\n${LIST}`)).toBeNull();
  expect(await exchange(socket, "x".repeat(1000))).toBeNull();
  expect(await exchange(socket, `${token}\n${"x".repeat(MAX_CALL_BYTES + 1)}`)).toBeNull();
  expect(await exchange(socket, `${token}\nnot JSON\n`)).toMatchObject({ error: { code: "invalid" } });
  expect(await exchange(socket, `${token}\r\n${LIST}`)).toMatchObject({ id: 1, output: { activeCone: "cone" } });
});

test("a home too deep for a socket's path works, stays private, and leaves nothing behind", async ({
  user,
  folder,
}) => {
  const home = join(user.home, "deep".repeat(40));
  user.env.PARLOR_HOME = home;
  const killed = await startServe(folder, user.env);
  const stale = recordIn(home).socket;
  await killed.end("SIGKILL");

  const host = await startServe(folder, user.env);
  const { socket } = recordIn(home);
  const modes = [dirname(socket), socket, join(home, "private/host.json")].map((path) => statSync(path).mode & 0o777);
  const listed = await user.run("cones");
  await host.end("SIGTERM");
  expect(listed.code).toBe(0);
  expect(modes).toEqual([0o700, 0o600, 0o600]);
  expect([stale, socket].map(dirname).filter(existsSync)).toEqual([]);
});
