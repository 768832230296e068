import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { EVERYTHING } from "../../e2e/support/mcp.ts";
import { scratchServer, startMcpRig, untilMcp } from "../../e2e/support/mcp-rig.ts";
import { FAILURE_WINDOW_MS, START_PATIENCE_MS } from "./server.ts";

const variable = (name) => `\${${name}}`;

test("the reference server's tools, images, errors, progress and prompts work", async () => {
  const rig = await startMcpRig({ all: EVERYTHING });
  expect((await rig.use("load_tools", { group: "all" })).text).toContain("mcp__all__echo");
  expect(rig.listed()).toContain("mcp__all__get-sum");
  expect((await rig.use("mcp__all__get-sum", { a: 2, b: 3 })).text).toContain("is 5");
  expect((await rig.use("mcp__all__get-sum", { a: "two" })).status).toBe("error");
  expect((await rig.use("mcp__all__get-tiny-image")).images).toHaveLength(1);
  expect(rig.model.requests.at(-1).messages.at(-1).images).toBe(1);

  await rig.begin("mcp__all__trigger-long-running-operation", { duration: 100, steps: 1000 });
  await rig.event((event) => event.type === "running" && event.progress?.total === 1000);
  await rig.call("agent.stop", {});

  expect(await rig.call("mcp.prompts", {})).toContainEqual(expect.objectContaining({ name: "args-prompt" }));
  const heard = async (text) => {
    await rig.ask(text);
    return rig.model.requests.at(-1).messages.at(-1).text;
  };
  for (const args of ['"New York" New York', 'state="New York" New York'])
    expect(await heard(`/all:args-prompt ${args}`)).toContain("New York, New York");
  expect(await heard('/all:args-prompt Rome say "hi"\n  twice')).toContain('Rome, say "hi"\n  twice');
  expect(await heard("/all:simple-prompt and be brief")).toMatch(/simple prompt.*\n\nand be brief$/);
  await expect(heard("/all:args-prompt")).rejects.toThrow("args-prompt needs city");
});

test.each(["anthropic/claude-opus-5-6", "openai/gpt-5.5", "chat/local"])(
  "a call loads its group mid-run, with every page of tools made legal, for %s",
  async (model) => {
    const rig = await startMcpRig({ "My odd.server": scratchServer().config }, { settings: { model } });
    expect((await rig.use("mcp__My_odd_server__ping")).text).toMatch(/^ping of/);
    expect(rig.model.requests[0].tools.join()).not.toContain("mcp__");
    expect(rig.listed()).toHaveLength(14);
    const renamed = rig.listed().filter((name) => /a_b|xxx/.test(name));
    const answers = [];
    for (const name of renamed) answers.push((await rig.use(name)).text.split(" ")[0]);
    expect(answers).toEqual(["a.b", "a/b", "x".repeat(90)]);
  },
);

test("a server starts only when needed, and what is loaded lasts through restarts and goes back with a rewind", async () => {
  const odd = scratchServer();
  const rig = await startMcpRig({ odd: odd.config });
  await rig.ask("Hello");
  expect(odd.pids()).toEqual([]);
  expect(rig.model.requests[0].system).toContain("- odd: an MCP server");
  await rig.use("load_tools", { group: "odd" });
  const before = rig.model.requests.at(-1);

  await rig.restart();
  await rig.ask("Again");
  expect(rig.model.requests.at(-1).body.tools).toEqual(before.body.tools);
  expect(rig.model.requests.at(-1).system).toBe(before.system);
  expect(odd.pids()).toHaveLength(1);

  await rig.call("rewind.apply", { turns: 1 });
  await rig.ask("Once more");
  expect(rig.listed()).toHaveLength(14);
  await rig.call("rewind.apply", { turns: 2 });
  await rig.ask("From before");
  expect(rig.listed()).toEqual([]);
});

test("tools that would fill the window are not listed, and can still be called", async () => {
  const models = { "anthropic/claude-opus-5-6": { contextWindow: 6_000, maxOutput: 500 } };
  const rig = await startMcpRig({ all: EVERYTHING }, { settings: { models, compact: { at: null, buffer: 0 } } });
  expect((await rig.use("load_tools", { group: "all" })).text).toContain("would fill this model's window");
  expect((await rig.use("mcp__all__echo", { message: "hi" })).text).toContain("hi");
  expect(rig.listed()).toEqual([]);
});

test("errors, floods and bad images become bounded results, and a changed list is followed", async () => {
  const rig = await startMcpRig({ odd: scratchServer().config });
  expect(await rig.use("mcp__odd__fail")).toMatchObject({ status: "error", text: "No such note." });
  expect((await rig.use("mcp__odd__refuse")).text).toMatch(/answered with an error: .*Bad flavour/);
  expect((await rig.use("mcp__odd__bad-image")).text).toContain("is damaged");
  expect((await rig.use("mcp__odd__nothing")).text).toContain("There is no tool named");
  expect((await rig.use("load_tools", { group: "even" })).text).toContain("The groups are: odd, ");
  expect((await rig.use("mcp__odd__flood")).text.length).toBeLessThan(60_000);
  expect((await rig.call("mcp.log", { server: "odd" })).length).toBeLessThanOrEqual(32_000);
  await rig.use("mcp__odd__grow");
  await untilMcp(rig, ([{ tools }]) => tools.length === 15);
  await rig.ask("And now?");
  expect(rig.listed()).toContain("mcp__odd__sprout");
});

test("Stop cancels a call at the server, and one that a crash cut short is never repeated", async () => {
  const odd = scratchServer();
  const rig = await startMcpRig({ odd: odd.config });
  const hanging = async () => {
    const input = await rig.begin("mcp__odd__hang");
    const { progress } = await rig.event((event) => event.type === "running" && event.progress);
    expect(progress).toEqual({ message: "Churning", done: 2, total: 5 });
    return input;
  };
  await hanging();
  await rig.call("agent.stop", {});
  await untilMcp(rig, () => odd.noted().includes("notifications/cancelled"));

  const input = await hanging();
  await rig.crash();
  expect((await rig.resultOf(input)).text).toMatch(/partly/);
  expect(odd.noted().filter((line) => line === "hang")).toHaveLength(2);
});

test("a server that crashes starts again, until it has failed three times in a minute", async () => {
  const odd = scratchServer();
  const rig = await startMcpRig({ odd: odd.config });
  for (let crashes = 0; crashes < 3; crashes++)
    expect((await rig.use("mcp__odd__crash")).text).toMatch(/code 3.*Out of cheese.*may have partly run/);
  expect((await rig.use("mcp__odd__ping")).text).toContain("keeps failing");
  expect(await rig.call("mcp.list", {})).toMatchObject([{ state: "failed" }]);
  expect(odd.pids()).toHaveLength(3);
  await rig.clock.advance(FAILURE_WINDOW_MS);
  expect((await rig.use("mcp__odd__ping")).status).toBe("ok");
});

test("a missing, mute, silent or mistyped server holds up no turn and no other server", async () => {
  const rig = await startMcpRig({
    gone: { command: "no-such-program-here" },
    mute: scratchServer("mute").config,
    slow: { ...scratchServer().config, timeoutMs: 50 },
    wrong: { command: "node", args: "one two" },
    joined: { command: "node server.js" },
    unset: { command: "node", env: { TOKEN: variable("input:token") } },
  });
  expect((await rig.use("load_tools", { group: "gone" })).text).toMatch(
    /did not start.*no-such-program-here.*is not installed/,
  );
  expect((await rig.use("load_tools", { group: "joined" })).text).toContain('put the rest in "args"');
  expect((await rig.use("load_tools", { group: "unset" })).text).toContain("input:token}, which is not set");
  const input = await rig.begin("load_tools", { group: "mute" });
  await untilMcp(rig, ([, mute]) => mute.state === "starting");
  await rig.clock.advance(START_PATIENCE_MS);
  expect((await rig.resultOf(input)).text).toContain("is still starting");
  expect((await rig.use("mcp__slow__hang")).text).toContain("was silent for 0.05 s");
  expect((await rig.call("mcp.list", {}))[3].problem).toBe("Its settings cannot be used: args: write it as a list.");
});

test("a server gets only the environment that it names, and its secrets are shown nowhere", async () => {
  const secrets = ["tok-0123456789abcdefXYZ", "hunter22", "flag-secret-99"];
  const { config } = scratchServer();
  const env = {
    ODD_TOKEN: variable("env:MY_TOKEN"),
    DB_PASSWORD: secrets[1],
    OWNER: "GelatoWorks2027",
    PORT: 80,
    SIZE: variable("NONE:-large"),
  };
  const odd = { ...config, args: [...config.args, "--api-key", secrets[2]], env };
  const rig = await startMcpRig({ odd }, { env: { UNRELATED: "yes", MY_TOKEN: secrets[0] } });
  const seen = JSON.parse((await rig.use("mcp__odd__env")).text);
  expect(seen).toMatchObject({
    HOME: rig.user,
    OWNER: "GelatoWorks2027",
    PORT: "80",
    SIZE: "large",
    ODD_TOKEN: expect.stringMatching(/^\[masked key/),
  });
  expect(Object.keys(seen).join()).not.toMatch(/UNRELATED|API_KEY|PARLOR/);

  const log = () => rig.call("mcp.log", { server: "odd" });
  await untilMcp(rig, async () => (await log()).includes("The token is [masked"));
  const everywhere = JSON.stringify([
    await log(),
    await rig.call("mcp.list", {}),
    rig.events,
    rig.model.requests.at(-1).body,
  ]);
  for (const secret of secrets) expect(everywhere).not.toContain(secret);
});

test("a pasted config is added whole or not at all, and servers can be turned off and removed", async () => {
  const odd = scratchServer();
  const rig = await startMcpRig({});
  const add = (config) => rig.call("mcp.add", { config: typeof config === "string" ? config : JSON.stringify(config) });
  await expect(add('{\n"mcpServers": {')).rejects.toThrow("The pasted text, line 2");
  for (const empty of ["", odd.config]) await expect(add(empty)).rejects.toThrow("It names no server");
  await expect(add({ odd: odd.config, bad: { url: "ftp://x" } })).rejects.toThrow("url: give an http or https address");
  expect(await rig.call("mcp.list", {})).toEqual([]);
  await rig.ask("Hello");
  expect(rig.model.requests[0].system).not.toMatch(/^- odd:/m);

  expect(await add(`\uFEFF${JSON.stringify({ globalShortcut: "", mcpServers: { odd: odd.config } })}\r\n`)).toEqual([
    "odd",
  ]);
  expect(await add(`\`\`\`json\n"odd": ${JSON.stringify(odd.config)},\n\`\`\``)).toEqual([]);
  await expect(add({ odd: { command: "other" } })).rejects.toThrow("already another server named odd");
  await untilMcp(rig, ([{ state }]) => state === "running");
  await rig.use("mcp__odd__ping");
  await rig.call("mcp.enable", { server: "odd", enabled: false });
  expect((await rig.use("mcp__odd__ping")).text).toContain("There is no tool");
  expect(rig.listed()).toEqual([]);
  await rig.call("mcp.remove", { server: "odd" });
  expect(JSON.parse(readFileSync(rig.home.settings, "utf8")).mcpServers).toEqual({});
});

test("an agent's own server ends when that agent is put away", async () => {
  const rig = await startMcpRig({ odd: { ...scratchServer().config, perAgent: true } });
  await rig.use("mcp__odd__ping");
  await rig.call("cones.create", { name: "Other" });
  expect(await rig.call("mcp.list", {})).toMatchObject([{ state: "running" }]);
  await rig.call("cones.archive", { to: "cone", archived: true });
  expect(await rig.call("mcp.list", {})).toMatchObject([{ state: "idle" }]);
});
