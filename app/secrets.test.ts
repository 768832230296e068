import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bash, startRig } from "../e2e/support/in-process.ts";
import { openParlor } from "./parlor.ts";
import { createSecrets } from "./secrets.ts";

const KEY = "sk-test-0123456789sk";
const MASK = /\[masked key \w{4}]/;

function knowing(...keys) {
  const secrets = createSecrets();
  secrets.add(() => keys);
  return secrets;
}

test("the words that people give a local server as a key stay in ordinary text", () => {
  const words = ["ollama", "x", "", "EMPTY", "lm-studio", "not-needed", "sk-no-key-required"];
  expect(knowing(...words).mask(words.join(" "))).toBe(words.join(" "));
});

test("a key is masked as it is, in JSON and in a URL, and still after it is removed", () => {
  const keys = ['Pa55+word/"with"=.*'];
  const secrets = createSecrets();
  secrets.add(() => keys);
  const [key] = keys.splice(0);
  const mask = secrets.mask(key);
  expect(mask).toMatch(MASK);
  expect(secrets.mask(`${JSON.stringify(key)} ?k=${encodeURIComponent(key)}`)).toBe(`"${mask}" ?k=${mask}`);
});

test("text in pieces is masked the same wherever it is cut", () => {
  const secrets = knowing(KEY, `${KEY}-longer`, "9sk-other-key-42");
  const part = fc.constantFrom(KEY, KEY.slice(0, 9), KEY.slice(2), "-longer", "-other-key-42", "s", " ", "\n");
  const property = fc.property(
    fc.array(part),
    fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }),
    (parts, sizes) => {
      const text = parts.join("");
      let masked = "";
      const sink = secrets.masking((piece) => (masked += piece));
      for (let at = 0, turn = 0; at < text.length; turn++) {
        const end = at + sizes[turn % sizes.length];
        sink.write(text.slice(at, end));
        at = end;
      }
      sink.end();
      expect(masked).toBe(secrets.mask(text));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a key in the user's files reaches no result, live output, kept file, card, diff, request or export", async () => {
  const rig = await startRig();
  const { key } = rig.model;
  writeFileSync(join(rig.folder, ".env"), `KEY=${key}\nPORT=1\n`);
  const inHalves = "seq 20000; head -c 12 .env; until [ -e go ]; do sleep 0.02; done; tail -c +13 .env";
  rig.model.script(
    {
      calls: [
        { name: "read", input: { path: ".env" } },
        { name: "grep", input: { pattern: "KEY", path: ".env" } },
        bash(inHalves),
      ],
    },
    async () => {
      await rig.call("agent.configure", { mode: "ask" });
      return { calls: [{ name: "edit", input: { path: ".env", edits: [{ oldText: "PORT=1", newText: "PORT=2" }] } }] };
    },
  );
  const input = await rig.send("Look.");
  await rig.event(({ output }) => output?.endsWith("KEY="));
  writeFileSync(join(rig.folder, "go"), "");
  const { pending } = await rig.event(({ type }) => type === "asked");
  await rig.call("pending.settle", { id: pending.id, allowed: true });
  await rig.outcome(input);

  const { slots, core } = rig.parlor();
  const { blob } = await slots.find("cone", slots.list("cone")[0].name);
  const places = {
    card: pending.question.action.patch,
    events: JSON.stringify(rig.events),
    kept: (await core.blobs.read(blob)).toString(),
    request: rig.model.requests.at(-1).raw.toString(),
  };
  await rig.ask(`My key is ${key}`);
  for (const format of ["markdown", "json"]) places[format] = (await rig.call("chat.export", { format })).text;
  for (const [place, text] of Object.entries(places)) {
    expect(text.includes(key.slice(0, 8)), place).toBe(false);
    expect(MASK.test(text), place).toBe(true);
  }
  expect(readFileSync(join(rig.folder, ".env"), "utf8")).toBe(`KEY=${key}\nPORT=2\n`);
});

test("a key in an error is masked in the log", async () => {
  const rig = await startRig();
  await rig.restart(async () => {
    const parlor = await openParlor({ env: rig.env, cwd: rig.folder });
    parlor.log("It failed.", new Error(`Bad key ${rig.model.key}.`));
    await parlor.close();
  });
  expect(readFileSync(rig.home.log, "utf8")).toMatch(/Bad key \[masked key \w{4}]\./);
});

test("writing back a masked file is refused, by any tool, and the real key stays", async () => {
  const rig = await startRig();
  const env = join(rig.folder, ".env");
  writeFileSync(env, `KEY=${rig.model.key}\n`);
  rig.model.script({ calls: [{ name: "read", input: { path: ".env" } }] }, ({ messages }) => {
    const content = `${messages.at(-1).text}PORT=1\n`;
    return { calls: [{ name: "write", input: { path: ".env", content } }, bash(`echo '${content}' > .env`)] };
  });
  await rig.ask("Add a port.");
  const refusal = { isError: true, text: expect.stringContaining("would destroy the real one") };
  expect(rig.model.requests.at(-1).messages.slice(-2)).toMatchObject([refusal, refusal]);
  expect(readFileSync(env, "utf8")).toBe(`KEY=${rig.model.key}\n`);
});

test("terminal escapes from a file are inert in both exports, and JSON keeps the text", async () => {
  const rig = await startRig();
  const text = "\x1b]0;title\x07 \x9b2J end";
  writeFileSync(join(rig.folder, "log"), text);
  rig.model.script({ calls: [{ name: "read", input: { path: "log" } }] });
  await rig.ask("Read it.");
  expect((await rig.call("chat.export", { format: "markdown" })).text).toContain("␛]0;title␇ \uFFFD2J end");
  expect((await rig.call("chat.export", { format: "json" })).text).not.toMatch(/[^\P{Cc}\n]/u);
  expect(await rig.entries()).toContainEqual(expect.objectContaining({ kind: "result", text }));
});
