import { once } from "node:events";
import { stat } from "node:fs/promises";
import { get } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { WebSocket } from "ws";
import { MAX_CALL_BYTES } from "../../app/contract/limits.ts";
import { expect, test } from "../support/fixtures.ts";

/** Sends the path as it is written, which `fetch` would tidy. */
async function statusOf(address, path, headers = {}) {
  const [response] = await once(get(address, { path, headers }), "response");
  response.resume();
  return response.statusCode;
}

async function openSocket(address, options = {}) {
  const socket = new WebSocket(new URL("socket", address), options);
  await once(socket, "open");
  return socket;
}

async function ask(socket, call, input = {}) {
  socket.send(JSON.stringify({ id: 1, call, input }));
  return JSON.parse((await once(socket, "message"))[0]);
}

async function takePort(port = 0, onConnection = undefined) {
  const server = createServer(onConnection).listen(port, "127.0.0.1").unref();
  await once(server, "listening");
  return server;
}

test("every file and socket needs the token, our own name and our own origin", async ({ host }) => {
  const { pathname, origin } = new URL(host.url);
  expect(await statusOf(host.url, pathname)).toBe(200);
  expect(await statusOf(host.url, pathname.slice(0, -1))).toBe(307);
  for (const path of ["/", "/index.html", `/${"0".repeat(48)}/`]) expect(await statusOf(host.url, path)).toBe(401);
  expect(await statusOf(host.url, pathname, { host: "stranger.example" })).toBe(403);
  expect(await statusOf(host.url, pathname, { origin: "http://stranger.example" })).toBe(403);

  await expect(openSocket(origin)).rejects.toThrow("401");
  await expect(openSocket(host.url, { origin: "http://127.0.0.1:1" })).rejects.toThrow("403");
  await expect(openSocket(host.url, { headers: { host: "stranger.example" } })).rejects.toThrow("403");
  expect((await ask(await openSocket(host.url, { origin }), "cones.list")).output.activeCone).toBe("cone");
});

test("no path leads out of the window's folder", async ({ host }) => {
  const { pathname } = new URL(host.url);
  for (const way of ["../", "%2e%2e/", "..%2f", "..\\", "assets/../../", "/../"])
    expect(await statusOf(host.url, `${pathname}${way}node/parlor.cjs`), way).toBe(404);
});

test("the page runs no inline script or eval, loads nothing from elsewhere, and tells nobody its address", async ({
  host,
  context,
}) => {
  let visits = 0;
  const elsewhere = await takePort(0, (socket) => {
    visits++;
    socket.destroy();
  });
  const page = await context.newPage();
  const response = await page.goto(host.url);
  expect(response.headers()["referrer-policy"]).toBe("no-referrer");
  await page.evaluate((address) => {
    window.blocked = [];
    document.addEventListener("securitypolicyviolation", (event) =>
      window.blocked.push(`${event.effectiveDirective} ${event.blockedURI.split(":")[0]}`),
    );
    document.body.append(Object.assign(document.createElement("script"), { text: "1" }));
    setTimeout("1");
    new Image().src = address;
    fetch(address).catch(() => {});
  }, `http://127.0.0.1:${elsewhere.address().port}/`);
  await expect
    .poll(() => page.evaluate(() => window.blocked.sort()))
    .toEqual(["connect-src http", "img-src http", "script-src eval", "script-src-elem inline"]);
  expect(visits).toBe(0);
});

test("it works through a tunnel on another local port", async ({ host }) => {
  const address = new URL(host.url);
  const farPort = Number(address.port);
  const tunnel = await takePort(0, (near) => {
    const far = connect(farPort, "127.0.0.1").on("error", () => near.destroy());
    near.pipe(far).pipe(near);
  });
  address.port = tunnel.address().port;
  expect((await fetch(address)).status).toBe(200);
  expect(await ask(await openSocket(address, { origin: address.origin }), "cones.list")).toHaveProperty("output");
});

test("a call past the size limit closes its own socket and no other", async ({ host }) => {
  const [greedy, modest] = [await openSocket(host.url), await openSocket(host.url)];
  greedy.send("x".repeat(MAX_CALL_BYTES + 1));
  expect((await once(greedy, "close"))[0]).toBe(1009);
  expect(await ask(modest, "cones.list")).toHaveProperty("output");
});

test("a window that stops reading is cut off", async ({ host, model }) => {
  model.script({ text: "long ".repeat(200_000) });
  await host.run("send", "Write at length.");
  const socket = await openSocket(host.url);
  const asked = 120;
  let answered = 0;
  socket.on("message", () => answered++).on("error", () => {});
  const closed = new Promise((resolve) => socket.on("close", resolve));
  socket.pause();
  for (let id = 1; id <= asked; id++) socket.send(JSON.stringify({ id, call: "chat.open", input: { to: "cone" } }));
  // The host has answered all of those by the time it has served a command.
  expect((await host.run("cones")).code).toBe(0);
  socket.resume();
  await closed;
  expect(answered).toBeLessThan(asked);
});

test("the address survives a crash, and only its user can read it", async ({ host }) => {
  const before = host.url;
  await host.kill();
  await host.start();
  expect(host.url).toBe(before);
  expect((await stat(join(host.home, "private/serve.json"))).mode & 0o777).toBe(0o600);
});

test("a remembered port that is taken gives way, but one asked for is a sentence", async ({ host }) => {
  const before = new URL(host.url);
  await host.kill();
  const squatter = await takePort(Number(before.port));
  expect(await host.run("serve", "--port", before.port)).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^Port \d+ is already in use.*--port\.\n$/),
  });
  await host.start();
  expect(new URL(host.url).port).not.toBe(before.port);
  expect(new URL(host.url).pathname).toBe(before.pathname);
  squatter.close();
});

test("a second host on the same home is refused, and the first is unharmed", async ({ host }) => {
  expect(await host.run("serve")).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/^.*already.*\n$/) });
  expect((await host.run("cones")).code).toBe(0);
});

for (const [signal, code] of [
  ["SIGTERM", 0],
  ["SIGINT", 130],
])
  test(`${signal} closes it in mid-run, and the next start finishes the run`, async ({ host, model }) => {
    model.script({ hold: new Promise(() => {}) }, { text: "Finished." });
    await host.run("send", "--no-wait", "--request-id", "a", "Work.");
    await model.request(0);
    await openSocket(host.url);
    expect(await host.end(signal)).toEqual({ code, stdout: `${host.url}\n`, stderr: "" });
    await host.start();
    expect((await host.run("send", "--request-id", "a", "Work.")).stdout).toBe("Finished.\n");
  });
