import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";

test("a fenced command dies with its host, and an approval parked across kill -9 runs once", async ({
  host,
  model,
  scratch,
}) => {
  test.skip(process.platform !== "linux", "Only bubblewrap ties a command to its host.");
  const sleep = `sleep 1000.${process.pid}0${Date.now()}`;
  const isSleeping = () => execFileSync("ps", ["-axww", "-o", "args="], { encoding: "utf8" }).includes(sleep);
  const pending = async () => JSON.parse((await host.run("pending", "--json")).stdout);
  const calls = [
    { name: "bash", input: { command: `trap '' TERM HUP; env -i setsid ${sleep} & wait` } },
    { name: "bash", input: { command: "echo ran >> ~/log", unsandboxed: true } },
  ];
  model.script({ calls }, { text: "Done." });
  await host.run("send", "--no-wait", "Go");
  await expect.poll(isSleeping).toBe(true);
  await host.kill();
  await expect.poll(isSleeping).toBe(false);

  await host.start();
  await expect.poll(pending).toHaveLength(1);
  const [card] = await pending();
  await host.kill();
  await host.start();
  expect(await pending()).toEqual([card]);
  await host.run("approve", card.id);
  await model.request(1);
  expect(readFileSync(join(scratch, "log"), "utf8")).toBe("ran\n");
});
