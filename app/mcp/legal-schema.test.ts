import * as fc from "fast-check";
import { expect, test } from "vitest";
import { legalSchema } from "./legal-schema.ts";
import { prefixOf, toolName } from "./names.ts";

const kind = (name) => ({ const: name });

test("alternatives at the root become one object, which requires only what all of them do", () => {
  const $defs = { add: { properties: { kind: kind("add"), tags: { type: "array" } }, required: ["kind", "tags"] } };
  const drop = { properties: { kind: kind("drop"), id: true }, required: ["kind", "id"] };
  expect(legalSchema({ $defs, oneOf: [{ $ref: "#/$defs/add" }, drop], not: {}, $schema: "x" })).toEqual({
    type: "object",
    properties: { kind: { anyOf: [kind("add"), kind("drop")] }, tags: { type: "array", items: {} }, id: {} },
    required: ["kind"],
    $defs: { add: expect.anything() },
  });
});

test("a schema that loops ends, and a huge one keeps its arguments' names", () => {
  const a = { allOf: [{ $ref: "#/$defs/a" }], properties: { x: { description: "x".repeat(40_000) } } };
  expect(legalSchema({ $ref: "#/$defs/a", $defs: { a } })).toEqual({ type: "object", properties: { x: {} } });
});

test("any tool of any server gets a legal name of its own, which no other server's prefix claims", () => {
  const name = fc.string({ unit: fc.constantFrom("a", "_", "__", ".", " ", "é", "long".repeat(8)), maxLength: 6 });
  fc.assert(
    fc.property(name, name, name, name, (server, other, tool, second) => {
      expect(toolName(server, tool)).toMatch(/^[\w-]{1,64}$/);
      expect(toolName(server, tool) === toolName(server, second)).toBe(tool === second);
      expect(toolName(server, tool).startsWith(prefixOf(other))).toBe(prefixOf(server) === prefixOf(other));
    }),
    { seed: 8, numRuns: 500 },
  );
});
