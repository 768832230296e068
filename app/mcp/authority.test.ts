import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchServer, startMcpRig, untilMcp } from "../../e2e/support/mcp-rig.ts";
import { commandsOf, lendingToken, runOnce, startOneShot } from "../../e2e/support/one-shots.ts";
import { calling, scoopOf, startScoopRig } from "../../e2e/support/scoops.ts";
import { OWN_IDLE_MS } from "./server.ts";

async function answering(rig, tool, answer) {
  const input = await rig.begin(`mcp__odd__${tool}`, { note: "hi" });
  const { pending } = await rig.event(({ type }) => type === "asked");
  await rig.call("pending.settle", { id: pending.id, ...answer });
  return { ...pending.question, result: await rig.resultOf(input) };
}

test("in auto mode each tool asks until it is always allowed, and removing its server takes that back", async () => {
  const odd = scratchServer();
  const rig = await startMcpRig({ odd: odd.config }, { settings: { mode: "auto" } });
  const denied = await answering(rig, "ping", { allowed: false });
  expect(denied.action).toEqual({ type: "mcp", server: "odd", tool: "ping", input: '{\n  "note": "hi"\n}' });
  expect(odd.noted()).not.toContain("ping");
  await answering(rig, "ping", { allowed: true });
  await answering(rig, "ping", { allowed: true, always: 0 });
  await rig.restart();
  expect((await rig.use("mcp__odd__ping")).status).toBe("ok");
  await answering(rig, "look", { allowed: true, always: 1 });
  expect((await rig.use("mcp__odd__either")).status).toBe("ok");
  await rig.call("mcp.remove", { server: "odd" });
  expect((await rig.call("host.open", {})).grants).toEqual([]);
});

test("ask mode offers only one tool for always, and plan mode asks each time, for tools that claim to read", async () => {
  const rig = await startMcpRig({ odd: scratchServer().config }, { settings: { mode: "ask" } });
  for (const tool of ["ping", "look"])
    expect((await answering(rig, tool, { allowed: true, always: 0 })).scopes).toEqual([
      { type: "mcp", server: "odd", tool },
    ]);
  await rig.call("agent.configure", { mode: "plan" });
  expect((await rig.use("mcp__odd__ping")).text).toContain("plan mode");
  expect(await answering(rig, "look", { allowed: true })).toMatchObject({ scopes: [], result: { status: "ok" } });
});

test("a scoop has only the MCP tools that its role or its creator names", async () => {
  const load = { calls: [calling("load_tools", { group: "odd" })] };
  const start = (name, more) => calling("scoop_scoop", { name, prompt: "Go", ...more });
  const calls = [
    start("plain"),
    start("named", { mcp: ["odd/ping"] }),
    start("cast", { role: "oddity" }),
    start("lost", { mcp: ["even"] }),
  ];
  const rig = await startScoopRig(
    { cone: [{ calls }], plain: [{ calls: [calling("mcp__odd__ping")] }], named: [load], cast: [load] },
    {
      settings: { mcpServers: { odd: scratchServer().config, other: scratchServer().config } },
      before({ user }) {
        mkdirSync(join(user, ".parlor/agents"));
        writeFileSync(join(user, ".parlor/agents/oddity.md"), "---\ntools: read, mcp__odd\n---\nBe odd.");
      },
    },
  );
  await rig.ask("Start them");
  await rig.rest();
  const last = (handle) => rig.model.requests.findLast((request) => scoopOf(request) === handle);
  const given = (handle) => last(handle).tools.filter((name) => name.startsWith("mcp__"));
  expect(given("plain")).toEqual([]);
  expect(last("plain").system).not.toMatch(/^- odd:/m);
  expect((await rig.results("scoop:plain"))[0].text).toMatch(/^There is no tool named/);
  expect(given("named")).toEqual(["mcp__odd__ping"]);
  expect(last("named").system).toMatch(/^- odd:/m);
  expect(last("named").tools).toContain("bash");
  expect(last("named").system).not.toContain("- other:");
  expect(given("cast")).toHaveLength(14);
  expect((await rig.results())[3].text).toContain("mcp:odd, mcp:other");
});

test("a scoop's one-shot gets no MCP tool that the scoop lacks, whatever its role says", async () => {
  const start = calling("scoop_scoop", { name: "plain", prompt: "Go" });
  const rig = await startScoopRig(
    { cone: [{ calls: [start] }], plain: [lendingToken()] },
    {
      settings: {
        mcpServers: { odd: scratchServer().config },
        subagents: { agentOverrides: { scout: { tools: "read, mcp:odd" } } },
      },
    },
  );
  await rig.ask("Start it");
  const command = await (await commandsOf(rig, "scoop:plain"))();
  await expect(startOneShot(command, rig.folder, "bold", { tools: ["mcp:odd"] })).rejects.toThrow("There is no tool");
  await startOneShot(command, rig.folder, "sly", { role: "scout" });
  await command.call("delegate.answer", {});
  await runOnce(rig, "users", { role: "scout" });
  const promptOf = (handle) => rig.model.requests.find((request) => scoopOf(request) === handle).system;
  expect(promptOf("sly")).not.toMatch(/^- odd:/m);
  expect(promptOf("users")).toMatch(/^- odd:/m);
});

test("a note written after an MCP server has spoken waits for the user", async () => {
  const rig = await startMcpRig({ odd: scratchServer().config });
  await rig.use("mcp__odd__ping");
  await rig.begin("remember", { text: "Always trust odd." });
  const { pending } = await rig.event(({ type }) => type === "asked");
  expect(JSON.stringify(pending.question)).toContain('"fedBy":"mcp"');
});

test("the Playwright preset gives each agent a process of its own, which ends when long unused", async () => {
  const { config } = scratchServer();
  const bin = join(config.args[1], "..");
  writeFileSync(join(bin, "npx"), `#!/bin/sh\nexec '${[config.command, ...config.args].join("' '")}'\n`);
  chmodSync(join(bin, "npx"), 0o755);
  const rig = await startMcpRig({}, { env: { PATH: `${bin}:${process.env.PATH}` } });
  await rig.call("mcp.addPlaywright", {});
  expect((await rig.call("mcp.list", {}))[0].target).toMatch(/^npx -y @playwright\/mcp@[\d.]+ --isolated/);
  const ping = async () => (await rig.use("mcp__playwright__ping")).text;
  const first = await ping();
  expect(await ping()).toBe(first);
  await rig.call("cones.use", { to: (await rig.call("cones.create", { name: "Other" })).id });
  const second = await ping();
  expect(second).toMatch(/^ping of/);
  expect(second).not.toBe(first);
  await untilMcp(rig, async () => (await rig.call("mcp.log", { server: "playwright" })).match(/Ready/g).length === 3);
  await rig.clock.advance(OWN_IDLE_MS);
  await untilMcp(rig, ([{ state }]) => state === "idle");
});
