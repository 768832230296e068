import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { calls } from "../../app/contract/calls.ts";
import { bash, startRig } from "../support/in-process.ts";
import { startRemoteServer } from "../support/mcp-remote.ts";
import { scratchServer } from "../support/mcp-rig.ts";
import { scriptedModel } from "../support/providers.ts";

/** Things that exist, so that calls get past their look-ups, and text that is easily mishandled. */
const WORDS = [
  ...["cone", "Cone", "Other", "scoop:helper", "helper", "ask-1", "lk-1", "ci", "a.txt", "notes", "@daily", "1"],
  ...[
    "",
    " ",
    "\n",
    "\0",
    "\ud800",
    "__proto__",
    "constructor",
    "%",
    "'",
    '"',
    "*",
    "(",
    "\\",
    "-",
    "é數🍦",
    "x".repeat(500),
  ],
];
const NUMBERS = [-1, 0, 1, 2, 3, 5, 8, 0.5, 2 ** 31, Number.MAX_SAFE_INTEGER];

const word = fc.constantFrom(...WORDS);

/** Values of the right shape, though not always within their bounds. */
function fitting(schema) {
  const { type, properties = {}, required = [], items, anyOf = schema.oneOf } = schema;
  if ("const" in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (anyOf) return fc.oneof(...anyOf.map(fitting));
  if (type === "string") return word;
  if (type === "integer" || type === "number") return fc.constantFrom(...NUMBERS);
  if (type === "boolean") return fc.boolean();
  if (type === "array") return fc.array(fitting(items ?? {}), { maxLength: 3 });
  if (type !== "object" || !schema.properties) return fc.jsonValue({ maxDepth: 1 });
  const fields = Object.entries(properties).map(([name, field]) => [name, fitting(field)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: required });
}

const fittingInput = (name) => fitting(z.toJSONSchema(calls[name].input, { io: "input", unrepresentable: "any" }));

/** Inputs for the calls that reach an address or a program. No random text chooses those: they are the test's own. */
function pinnedInputs({ model, remote, program, terminal }) {
  const pinned = (name, fields) =>
    fc.tuple(fittingInput(name), fc.record(fields)).map(([fits, pins]) => ({ ...fits, ...pins }));
  const often = (value, otherwise = word) => fc.oneof({ weight: 3, arbitrary: fc.constant(value) }, otherwise);
  const reached = fc.oneof(
    fc.constant({ url: remote }),
    word.map((last) => ({ ...program, args: [...program.args, last] })),
  );
  const rest = fc.record(
    {
      env: fc.record({ FLAVOUR: word }),
      headers: fc.dictionary(word, word, { maxKeys: 1 }),
      oauth: fc.record({ clientId: word, clientSecret: word }),
      type: often("http"),
      perAgent: fc.boolean(),
      timeoutMs: often(1_000, fc.constantFrom(...NUMBERS)),
      disabled: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const config = fc
    .tuple(word, reached, rest)
    .map(([name, to, more]) => JSON.stringify({ [name]: { ...more, ...to } }));
  const connection = { id: often("mine"), baseUrl: fc.constantFrom(model, `${model}/v1`) };
  const id = often(terminal);
  const size = often(
    { cols: 40, rows: 8 },
    fc.record({ cols: fitting({ type: "number" }), rows: fitting({ type: "number" }) }),
  );
  return {
    "providers.save": pinned("providers.save", connection),
    "providers.test": pinned("providers.test", connection),
    "mcp.add": fc.record({ config }),
    "mcp.signIn": fc.record({ server: often("far") }),
    "terminals.type": pinned("terminals.type", { id }),
    "terminals.read": pinned("terminals.read", { id }),
    "terminals.fit": pinned("terminals.fit", {
      id,
      size,
      colours: often({ foreground: "#000000", background: "#ffffff" }, fc.jsonValue({ maxDepth: 1 })),
    }),
  };
}

/** It would fetch a server from npm and run it. It takes no input, so nothing goes untried. */
const LEFT_OUT = "mcp.addPlaywright";

function anyCall(pinned) {
  const inputOf = (name) =>
    pinned[name] ?? fc.oneof({ weight: 9, arbitrary: fittingInput(name) }, fc.jsonValue({ maxDepth: 2 }));
  const names = Object.keys(calls).filter((name) => name !== LEFT_OUT);
  return fc.oneof(...names.map((name) => fc.tuple(fc.constant(name), inputOf(name))));
}

test("any call with any input is answered or refused in words, and the host goes on working", async () => {
  const remote = await startRemoteServer();
  onTestFinished(remote.close);
  const program = scratchServer().config;
  // With cat for a shell, nothing that is typed into a terminal is run.
  const rig = await startRig({ env: { SHELL: "/bin/cat" }, settings: { mcpServers: { far: { url: remote.url } } } });
  const helper = { name: "scoop_scoop", input: { name: "helper", prompt: "Help" } };
  rig.model.script({ calls: [bash("echo hello > a.txt"), helper] });
  await rig.ask("Go");
  await rig.call("cones.create", { name: "Other" });
  await rig.call("licks.saveWebhook", { name: "ci" });
  const { id: terminal } = await rig.call("terminals.open", {});
  const pinned = pinnedInputs({ model: (await scriptedModel({ key: "" })).url, remote: remote.url, program, terminal });

  const unexpected = [];
  const client = rig.connect();
  const sampled = { seed: Number(process.env.PARLOR_SEED ?? 7), numRuns: Number(process.env.PARLOR_RUNS ?? 1500) };
  for (const [name, input] of await fc.sample(fc.noBias(anyCall(pinned)), sampled)) {
    const answered = client.call(name, input).catch(({ code, message }) => {
      if (code === "internal" || code === "storage") unexpected.push(`${name} ${JSON.stringify(input)}: ${message}`);
    });
    if (pinned[name] && name !== "terminals.read") await answered;
    // Some calls rightly wait for ever. The next one goes once the host has had a commit's time.
    await Promise.race([answered, rig.parlor().core.store.commit(() => {})]);
  }

  await rig.call("budgets.save", { budgets: {} });
  const { id } = await rig.call("cones.create", { name: "Survivor", folder: rig.folder });
  await rig.call("agent.configure", { to: id, model: "anthropic/claude-opus-5-6" });
  expect((await rig.ask("Still there?", { to: id })).outcome).toBe("done");
  await rig.restart();
  expect(unexpected).toEqual([]);
  expect(readFileSync(rig.home.log, { encoding: "utf8", flag: "a+" })).not.toMatch(/TypeError|RangeError|SqliteError/);
});
