import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";

const json = async (host, ...args) => JSON.parse((await host.run(...args, "--json")).stdout);

test("every command has help, with no host", async ({ user }) => {
  for (const name of ["open", "serve", "send", "stop", "retry", "configure", "cones", "models", "export"])
    expect(await user.run(name, "--help")).toEqual({
      code: 0,
      stdout: expect.stringContaining(`Usage: parlor ${name}`),
      stderr: "",
    });
});

test("wrong usage exits 2 and says what is wrong on stderr", async ({ user }) => {
  const mistakes = {
    sned: "Did you mean send?",
    send: "give it a message, or a file with --attach",
    "stop --now": "unknown option",
    "cones new": "missing required argument",
    "cones nwe": "too many arguments",
    "configure --thinking hard": "Choose one of off,",
    "serve --port 70000": "A port is a whole number",
    "serve --host=": "Name an address",
  };
  for (const [line, hint] of Object.entries(mistakes))
    expect(await user.run(...line.split(" ")), line).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(hint),
    });
});

test("with no host a command says so without waiting for stdin, and creates nothing", async ({ user }) => {
  expect(await user.spawn("send", "-").done).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^Parlor is not running.*\n$/),
  });
  expect(existsSync(user.home)).toBe(false);
});

test("cones are created, selected, renamed, archived and deleted, and the selection survives a crash", async ({
  host,
  folder,
}) => {
  await mkdir(join(folder, "docs"));
  expect((await host.run("cones", "new", "Docs", "--folder", "docs")).stdout).toBe("cone-2\n");
  expect((await host.run("cones", "new", "Docs")).code).toBe(1);
  await host.run("cones", "use", "Docs");
  await host.run("cones", "rename", "cone-2", "Manual");
  await host.kill();
  expect((await host.run("cones")).stderr).toContain("not running");

  await host.start();
  expect((await host.run("cones")).stdout).toMatch(/^\* +cone-2 +Manual +idle /m);
  await host.run("cones", "archive", "cone");
  expect(await json(host, "cones")).toMatchObject([
    { id: "cone", folder, active: false, archived: true },
    { id: "cone-2", folder: join(folder, "docs"), active: true, archived: false },
  ]);
  await host.run("cones", "archive", "--undo", "cone");
  await host.run("cones", "delete", "Manual");
  expect(await json(host, "cones")).toMatchObject([{ id: "cone", active: true, archived: false }]);
  expect(await host.run("send", "--to", "Manual", "Hello?")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Manual"),
  });
});

test("a model from the list can be configured, and takes the next message", async ({ host, model }) => {
  const { id } = (await json(host, "models")).find(({ provider }) => provider === "openai");
  expect((await host.run("models")).stdout).toContain(id);
  expect(await json(host, "configure", "--model", id, "--thinking", "HIGH")).toMatchObject({
    model: id,
    thinking: "high",
  });
  await host.run("send", "Hello.");
  expect(`openai/${model.requests[0].model}`).toBe(id);
  expect((await host.run("export")).stdout).toMatch(/Hello\.[\s\S]*Done\./);
});

test("models names a provider that is down, and fails only when that leaves nothing to list", async ({
  host,
  model,
}) => {
  await model.close();
  expect(await host.run("models")).toMatchObject({ code: 0, stderr: expect.stringContaining("anthropic: ") });

  await host.kill();
  for (const name of Object.keys(model.env)) delete host.env[name];
  const providers = { local: { api: "openai-chat", baseUrl: `${model.url}/v1` } };
  await writeFile(join(host.home, "settings.json"), JSON.stringify({ providers }));
  await host.start();
  expect(await host.run("models")).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/^local: /) });
});
