import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { calls } from "../../app/contract/calls.ts";
import { bash, startRig } from "../support/in-process.ts";

/** These reach an address or run a program that their input names, which no random text should choose. */
const LEFT_OUT = /^(providers\.(save|test)|mcp\.(add|signIn)|terminals\.)/;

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

const anyCall = fc.oneof(
  ...Object.entries(calls)
    .filter(([name]) => !LEFT_OUT.test(name))
    .map(([name, { input }]) => {
      const fits = fitting(z.toJSONSchema(input, { io: "input", unrepresentable: "any" }));
      return fc.tuple(fc.constant(name), fc.oneof({ weight: 9, arbitrary: fits }, fc.jsonValue({ maxDepth: 2 })));
    }),
);

test("any call with any input is answered or refused in words, and the host goes on working", async () => {
  const rig = await startRig();
  const helper = { name: "scoop_scoop", input: { name: "helper", prompt: "Help" } };
  rig.model.script({ calls: [bash("echo hello > a.txt"), helper] });
  await rig.ask("Go");
  await rig.call("cones.create", { name: "Other" });
  await rig.call("licks.saveWebhook", { name: "ci" });

  const unexpected = [];
  const client = rig.connect();
  const sampled = { seed: Number(process.env.PARLOR_SEED ?? 7), numRuns: Number(process.env.PARLOR_RUNS ?? 1500) };
  for (const [name, input] of await fc.sample(fc.noBias(anyCall), sampled)) {
    const answered = client.call(name, input).catch(({ code, message }) => {
      if (code === "internal" || code === "storage") unexpected.push(`${name} ${JSON.stringify(input)}: ${message}`);
    });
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
