import { startAgent } from "../support/agent-command.ts";
import { expect, test } from "../support/fixtures.ts";

const LOG = `${"INFO all is well\r\n".repeat(200_000)}ERROR the walrus left\r\n${"INFO all is well\r\n".repeat(9_000)}`;

/** Searches the slot that its message names, and answers with what it found. */
const searcher = [
  ({ messages }) => {
    const [, slot] = /What failed\?\n.*Slot "(stdin-\w+)"/s.exec(
      messages.findLast(({ text }) => text.includes("Slot")).text,
    );
    return { calls: [{ name: "env_grep", input: { slot, pattern: "^ERROR.*t$" } }] };
  },
  ({ messages }) => ({ text: messages.at(-1).text.split("\n")[1] }),
];

test("a large stdin becomes a slot, for agent, for parlor send, and inside an agent's command", async ({
  host,
  model,
  folder,
}) => {
  const commands = [
    () => startAgent(["-", "--prompt", "What failed?", "--no-persist-session"], folder, host.env),
    () => host.spawn("send", "What failed?", "-"),
  ];
  for (const start of commands) {
    model.script(...searcher);
    const { child, done } = start();
    child.stdin.end(LOG);
    expect(await done).toMatchObject({ code: 0, stdout: "200001: ERROR the walrus left\n" });
  }

  const short = host.spawn("send", "-");
  model.script(({ messages }) => ({ text: messages.at(-1).text }));
  short.child.stdin.end(Buffer.from("\uFEFFПривет, cone\r\n", "utf16le"));
  expect((await short.done).stdout).toBe("Привет, cone\n");

  const agent = (stdin, ...args) => {
    const { child, done } = startAgent(args, folder, host.env);
    child.stdin.end(stdin);
    return done;
  };
  await agent("", "spawn", "--name", "reader", "--prompt", "Stand by.");
  await agent("", "wait", "reader");
  model.script(...searcher);
  await agent(`What failed?\n${LOG}`, "send", "reader", "-");
  expect((await agent("", "wait", "reader")).stdout).toContain("200002: ERROR the walrus left");

  const command = `{ yes INFO | head -500000; echo ERROR last; } | agent - --prompt 'What failed?'`;
  model.script({ calls: [{ name: "bash", input: { command } }] }, ...searcher, ({ messages }) => ({
    text: messages.at(-1).text,
  }));
  expect((await host.run("send", "Delegate it.")).stdout).toContain("500001: ERROR last");
  expect(Math.max(...model.requests.map(({ raw }) => raw.length))).toBeLessThan(60_000);
});
