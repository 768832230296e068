import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { scoopOf } from "../support/scoop-of.ts";
import { startSite, webFetch } from "../support/site.ts";

async function parkedId({ child }) {
  const [said] = await once(child.stderr, "data");
  return /parlor approve (\S+)`/.exec(said)[1];
}

test("`send` names what it waits on, `pending` shows all of it, and it is settled once", async ({ host, model }) => {
  const command = "echo one\n\x1b[2K\recho \u202Etwo";
  model.script({ calls: [{ name: "bash", input: { command, network: true } }] });
  const sending = host.spawn("send", "Go.");
  const id = await parkedId(sending);

  const [listed, json] = await Promise.all([host.run("pending"), host.run("pending", "--json")]);
  expect(listed.stdout).toContain("  │ echo one\n  │ ‹U+001B›[2K‹U+000D›echo ‹U+202E›two\n");
  expect(listed.stdout).toContain("--scope 2 allows the network for all commands");
  expect(listed.stdout).not.toMatch(/[^\P{C}\n]/u);
  expect(JSON.parse(json.stdout)).toMatchObject([{ id, agent: "cone", kind: "approval", summary: expect.any(String) }]);

  expect((await host.run("approve", "--always", id)).stdout).toContain("Always allowed: this exact command");
  expect(await sending.done).toMatchObject({ code: 0, stdout: "Done.\n" });
  expect(await host.run("deny", id)).toMatchObject({ code: 1, stderr: `${id} was already allowed.\n` });
});

test("a scoop's request for more is listed once, although its cone is asked too", async ({ host, model }) => {
  const write = { calls: [{ name: "write", input: { path: "~/diary.txt", content: "Dear diary" } }] };
  const step = (request) => (scoopOf(request) ? write : { text: "Noted." });
  model.script({ calls: [{ name: "scoop_scoop", input: { name: "A", prompt: "Write" } }] }, step, step, step);
  await host.run("send", "Go.");
  await expect.poll(async () => (await host.run("licks", "log")).stdout).toContain("sudo-request");
  expect(JSON.parse((await host.run("pending", "--json")).stdout)).toMatchObject([
    { agent: "scoop:a", kind: "approval" },
  ]);
});

test("a plan is rejected with a note, and accepted from a file", async ({ host, model, folder }) => {
  model.script({ calls: [{ name: "propose_plan", input: { plan: "Lemon." } }] }, { text: "My plan: mint." });
  expect((await host.run("configure", "--mode", "PLAN")).stdout).toMatch(/^mode +plan$/m);
  const sending = host.spawn("send", "Go.");
  await host.run("deny", await parkedId(sending), "No", "lemon.");
  expect((await model.request(1)).messages.at(-1).text).toContain("No lemon.");

  const offered = /approve (\S+)`[^\n]*\n$/.exec((await sending.done).stderr)[1];
  writeFileSync(join(folder, "plan.md"), "\uFEFFMint.\r\nThen ube.\r\n");
  expect(await host.run("approve", offered, "--plan", "plan.md")).toMatchObject({ code: 0 });
  expect((await model.request(2)).messages).toContainEqual(
    expect.objectContaining({ text: "Go ahead with this plan:\n\nMint.\nThen ube." }),
  );
});

test("in full mode the built host fetches a page unasked, and its own access tokens are masked", async ({
  host,
  model,
}) => {
  const tokens = ["host.json", "serve.json"].map(
    (name) => JSON.parse(readFileSync(join(host.home, "private", name), "utf8")).token,
  );
  using site = await startSite((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`<h1>${tokens.join(" ")}</h1>`),
  );
  model.script({ calls: [webFetch(site.url)] }, ({ messages }) => ({ text: messages.at(-1).text }));
  await host.run("configure", "--mode", "full");
  expect((await host.run("send", "Go.")).stdout).toMatch(/^# \[masked key \w+] \[masked key \w+]\n$/);
});
