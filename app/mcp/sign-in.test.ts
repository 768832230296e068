import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startRemoteServer } from "../../e2e/support/mcp-remote.ts";
import { startMcpRig, untilMcp } from "../../e2e/support/mcp-rig.ts";

async function startRemote() {
  const remote = await startRemoteServer();
  onTestFinished(remote.close);
  return remote;
}

test("a remote server gets its headers, which no result shows, and its going away is an error", async () => {
  const remote = await startRemote();
  remote.accepted.add("header-token-123456");
  const rig = await startMcpRig({ far: { url: remote.url, headers: { Authorization: "Bearer header-token-123456" } } });
  expect((await rig.use("mcp__far__env")).text).toMatch(/^You are \[masked/);
  remote.close();
  expect((await rig.use("mcp__far__ping")).text).toContain("was lost");
  expect((await rig.use("mcp__far__ping")).text).toMatch(/did not start.*ECONNREFUSED/);
});

test("signing in lasts through a restart, refreshes its token, and keeps tokens from models and the window", async () => {
  const remote = await startRemote();
  const rig = await startMcpRig({ far: { url: remote.url } });
  expect((await rig.use("mcp__far__ping")).text).toContain("needs the user to sign in");
  expect(remote.paths).not.toContain("/register");

  const { url } = await rig.call("mcp.signIn", { server: "far" });
  const callback = new URL(url).searchParams.get("redirect_uri");
  expect((await fetch(`${callback}?code=stale&state=stale`)).status).toBe(400);
  expect(await (await fetch(url)).text()).toContain("You are signed in to far");
  await untilMcp(rig, ([{ state, signedIn }]) => state === "running" && signedIn);
  expect(statSync(join(rig.home.private, "mcp-keys.json")).mode & 0o077).toBe(0);

  await rig.restart();
  remote.accepted.clear();
  expect((await rig.use("mcp__far__env")).text).toMatch(/^You are \[masked/);
  expect(remote.issued).toHaveLength(4);
  const shown = [await rig.call("mcp.list", {}), await rig.call("mcp.log", { server: "far" }), rig.events];
  for (const token of remote.issued)
    expect(JSON.stringify([shown, rig.model.requests.at(-1).body])).not.toContain(token);

  remote.accepted.clear();
  remote.refreshable.clear();
  expect((await rig.use("mcp__far__ping")).text).toContain("needs the user to sign in");
  expect(await rig.call("mcp.list", {})).toMatchObject([{ state: "needs-sign-in", signedIn: false }]);
});

test("a refused sign-in says so, and tokens never follow a server to another address", async () => {
  const [remote, other] = [await startRemote(), await startRemote()];
  const rig = await startMcpRig({ far: { url: remote.url } });
  const query = new URL((await rig.call("mcp.signIn", { server: "far" })).url).searchParams;
  const refused = await fetch(`${query.get("redirect_uri")}?error=access_denied&state=${query.get("state")}`);
  expect(await refused.text()).toContain("Signing in to far failed");

  await fetch((await rig.call("mcp.signIn", { server: "far" })).url);
  other.accepted.add(remote.issued[0]);
  await rig.restart(() =>
    writeFileSync(rig.home.settings, readFileSync(rig.home.settings, "utf8").replace(remote.url, other.url)),
  );
  expect((await rig.use("mcp__far__ping")).text).toContain("needs the user to sign in");
});
