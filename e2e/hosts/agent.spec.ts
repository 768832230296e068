import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { startAgent } from "../support/agent-command.ts";
import { test as base, expect } from "../support/fixtures.ts";

const test = base.extend({
  // Runs `agent …` from the user's own shell.
  agent: async ({ host, folder }, use) => {
    await use((args, stdin = "") => {
      const { child, done } = startAgent(args, folder, host.env);
      child.stdin.end(stdin);
      return done;
    });
  },
});

const bash = (command, more) => ({ calls: [{ name: "bash", input: { command, ...more } }] });
const forever = new Promise(() => {});
const isScoop = ({ system }) => system.includes("a scoop working");

test("a one-shot takes its job from options, a file and stdin, and prints only its answer", async ({
  agent,
  model,
  host,
  folder,
}) => {
  writeFileSync(join(folder, "job.md"), "\uFEFFFrom a file\r\nin two lines\r\n");
  writeFileSync(join(folder, "AGENTS.md"), "Notes of the project");
  await sharp({ create: { width: 3000, height: 10, channels: 3, background: "red" } }).toFile(join(folder, "a.png"));
  model.script({ text: "The answer." });
  const options = "--name Look --model haiku --tools read,GREP --image a.png --minimal --usage --persist-session";
  const { code, stdout, stderr } = await agent(
    [...options.split(" "), "--system-prompt", "Be a pirate.", "--prompt", "Typed", "--file", "job.md", "-"],
    "Piped\n",
  );
  expect({ code, stdout }).toEqual({ code: 0, stdout: "The answer.\n" });
  expect(JSON.parse(stderr.trim().split("\n").at(-1))).toMatchObject({ handle: "look", requests: 1 });

  expect(model.requests).toHaveLength(1);
  const [{ messages, system, tools, model: asked }] = model.requests;
  expect(messages).toEqual([{ role: "user", text: "Typed\n\nFrom a file\nin two lines\n\nPiped", images: 1 }]);
  expect([asked, tools]).toEqual(["claude-haiku-4-5", ["read", "grep", "recall", "load_tools"]]);
  expect(system).toMatch(/^Be a pirate\./);
  expect(system).not.toContain("Notes of the project");
  expect(readFileSync(join(host.home, "sessions/look.md"), "utf8")).toContain("The answer.");
  expect(existsSync(join(host.home, "scoops/look"))).toBe(false);
});

test("wrong usage exits 2 and bad input exits 1, each with its cause and no request", async ({ agent, model }) => {
  const cases = [
    [[], 2, "give it a job"],
    [["lst"], 2, "'lst' is no command"],
    [["--async", "--schema", "s.json", "-p", "x"], 2, "cannot be used with"],
    [["--max-usd", "free", "-p", "x"], 2, "above 0"],
    [["--file", "missing.md"], 1, "missing.md cannot be read"],
    [["--image", "/dev/zero", "-p", "x"], 1, "9 MB together"],
    [["-", "--tools", "output"], 1, "without tools it cannot be searched", "x".repeat(3_000_000)],
  ];
  for (const [args, code, cause, stdin] of cases) {
    expect(await agent(args, stdin)).toEqual({ code, stdout: "", stderr: expect.stringContaining(cause) });
  }
  expect(model.requests).toEqual([]);
});

test("--schema prints valid JSON, and a budget ends a one-shot with its reason", async ({ agent, model }) => {
  const schema = Buffer.from('{"type":"object","required":["n"]}').toString("base64");
  model.script({ text: "{}" }, { text: '```json\n{"n":1}\n```' }, bash("true"));
  const structured = await agent(["--schema-b64", schema, "--tools", "output", "--no-persist-session", "-p", "Count"]);
  expect(structured).toEqual({ code: 0, stdout: '{"n":1}\n', stderr: "" });
  expect(model.requests[0].tools).toEqual([]);

  const spent = await agent(["--max-turns", "1", "--no-persist-session", "-p", "Go on"]);
  expect(spent).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/^budget-turns: /) });

  await agent(["--async", "--name", "poor", "--max-tokens", "10", "-p", "Go"]);
  expect(await agent(["wait", "poor"])).toMatchObject({ code: 1, stderr: "poor failed (budget-tokens).\n" });
});

test("a lasting scoop is started, listed, renamed, fed, awaited and stopped", async ({ agent, model }) => {
  model.script({ text: "First." }, { text: "Second.", hold: forever });
  expect((await agent(["spawn", "--name", "Docs", "--agent", "scout", "Read"])).stdout).toBe("docs\n");
  expect(await agent(["wait", "docs"])).toMatchObject({ code: 0, stdout: "## docs\nFirst.\n" });
  await agent(["rename", "docs", "The", "manual"]);
  expect((await agent(["list"])).stdout).toBe("docs\tThe manual\tscout\tidle\n");
  expect((await agent(["list", "--agents"])).stdout).toMatch(/^scout\t/m);
  await agent(["send", "docs", "More"]);
  expect(await agent(["wait", "docs", "--timeout", "0"])).toEqual({
    code: 1,
    stdout: "",
    stderr: "docs is still working after 0 s.\n",
  });
  expect((await agent(["stop", "docs"])).code).toBe(0);
  expect((await agent(["status", "docs"])).stdout).toContain("state\tstopped\n");
  expect(model.requests.every(isScoop)).toBe(true);
});

test("Ctrl-C cancels a one-shot, and the host's quitting does not", async ({ agent, model, host, folder }) => {
  const arrived = () => {
    const { promise, resolve } = Promise.withResolvers();
    model.script((request) => {
      resolve({ request });
      return { hold: forever };
    });
    return promise;
  };
  const [first, second] = [arrived(), arrived()];
  const interrupted = startAgent(["--no-persist-session", "-p", "Go"], folder, host.env);
  const { request } = await first;
  interrupted.child.kill("SIGINT");
  expect((await interrupted.done).code).toBe(130);
  await request.closed;

  const left = agent(["--name", "left", "--no-persist-session", "-p", "Go"]);
  await second;
  await host.end("SIGTERM");
  expect(await left).toMatchObject({ code: 1, stderr: expect.stringContaining("agent wait left") });
  model.script({ text: "After all." });
  await host.start();
  expect((await agent(["wait", "left"])).stdout).toBe("## left\nAfter all.\n");
});

test("an agent's shell runs a one-shot in its own temp, and can read the transcript", async ({ host, model }) => {
  const command =
    'cd /tmp && mkdir work && echo sample > work/a.txt && agent work cat Look 2> err && cat "$(sed "s/.*: //" err)"';
  model.script(bash(command), bash("cat a.txt"), { text: "It says sample." }, { text: "Done." });
  expect((await host.run("send", "Delegate")).stdout).toBe("Done.\n");
  expect(model.requests[2].messages.at(-1).text).toContain("sample");
  expect(model.requests[3].messages.at(-1).text).toMatch(/^It says sample\.\n# one-shot\n.*Call: bash/s);
});

for (const ending of ["timeout", "SIGTERM", "SIGKILL"]) {
  test(`a one-shot outlives its bash's ${ending}, and its answer comes as one lick`, async ({ host, model }) => {
    const [working, released, told] = [1, 2, 3].map(() => Promise.withResolvers());
    const respond = (request) => {
      if (isScoop(request)) {
        working.resolve();
        return { text: "Late answer.", hold: released.promise };
      }
      if (request.messages.some(({ text }) => text.includes("Late answer."))) told.resolve();
      // On a busy machine the time may run out before the one-shot has begun.
      if (!request.messages.some(({ text }) => /goes on|Interrupted|Late answer/.test(text)))
        return bash("agent -p Slow", { timeout: ending === "timeout" ? request.messages.length ** 2 : 600 });
      released.resolve();
      return { text: "Noted." };
    };
    model.script(...Array(20).fill(respond));
    await host.run("send", "--no-wait", "Delegate");
    await working.promise;
    if (ending !== "timeout") {
      await host.end(ending);
      await host.start();
    }
    await told.promise;
    await host.end("SIGKILL");
    await host.start();
    const { entries } = JSON.parse((await host.run("export", "--json")).stdout);
    const licks = entries.filter(({ lick }) => lick?.channel === "bash");
    expect(licks.map(({ text }) => text)).toEqual([
      expect.stringMatching(/\[agent one-shot.* completed\].*Late answer/s),
    ]);
  });
}
