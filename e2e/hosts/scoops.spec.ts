import { readFileSync } from "node:fs";
import { connectToHost } from "../../app/cli/connect.ts";
import { expect, test } from "../support/fixtures.ts";
import { scoopOf } from "../support/scoop-of.ts";

const forever = new Promise(() => {});

test("a fan-out killed midway still ends in exactly one scoop-wait lick with every answer", async ({ host, model }) => {
  const names = ["quick", "slow", "slower"];
  const calls = [
    ...names.map((name) => ({ name: "scoop_scoop", input: { name, prompt: "Work" } })),
    { name: "scoop_wait", input: { scoop_names: names } },
  ];
  const told = Promise.withResolvers();
  let wasKilled = false;
  const respond = (request) => {
    const handle = scoopOf(request);
    if (handle) return { text: `Answer of ${handle}.`, hold: handle === "quick" || wasKilled ? undefined : forever };
    if (request.messages.some(({ text }) => text.includes("Answer of"))) told.resolve();
    return request.messages.length === 1 ? { calls } : { text: "Noted." };
  };
  model.script(...Array(20).fill(respond));
  await host.run("send", "Fan out");
  const shell = await connectToHost(host.env);
  await shell.call("delegate.wait", { handles: ["quick"], timeoutMs: 60_000 });
  await host.kill();
  wasKilled = true;
  await host.start();
  await told.promise;
  await host.kill();
  await host.start();

  const { entries } = JSON.parse((await host.run("export", "--json")).stdout);
  const licks = entries.flatMap(({ lick }) => (lick?.channel.startsWith("scoop-") ? lick : []));
  expect(licks).toMatchObject([{ channel: "scoop-wait", line: "3 of 3 scoops finished." }]);
  const files = [...licks[0].body.matchAll(/Report from \S+: (\S+)/g)].map(([, path]) => readFileSync(path, "utf8"));
  expect(files).toEqual(names.map((name) => `Answer of ${name}.\n`));
  expect(licks[0].body.match(/Answer of \w+/g)).toHaveLength(3);
  expect(model.requests.filter((request) => scoopOf(request) === "quick")).toHaveLength(1);
});

test("140 one-shots from the user's shell all get their turn, and shut no other command out", async ({
  host,
  model,
  folder,
}) => {
  const { promise: hold, resolve: release } = Promise.withResolvers();
  model.script(...Array(140).fill({ text: "Done.", hold }));
  const shells = await Promise.all(Array.from({ length: 140 }, () => connectToHost(host.env)));
  const answers = shells.map(async ({ call, close }) => {
    await call("delegate.start", { folder, prompt: "Work", transcript: "nowhere", queue: true });
    return (await call("delegate.answer", {}).finally(close)).answer;
  });
  expect((await host.run("cones")).code).toBe(0);
  release();
  expect(await Promise.all(answers)).toEqual(Array(140).fill("Done."));
});
