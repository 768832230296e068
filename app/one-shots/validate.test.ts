import { expect, test } from "vitest";
import { validate } from "./validate.ts";

const judge = (schema, reply) => validate(JSON.stringify(schema), reply);

test.each([
  [{ type: "integer" }, " 12345678901234567890\n", "12345678901234567890"],
  [{ type: "object" }, "Here it is:\r\n```json\r\n{}\r\n```\r\n", "{}"],
  [{ type: "string" }, '"```json\\n1\\n```"', '"```json\\n1\\n```"'],
  [{ $schema: "http://json-schema.org/draft-07/schema#", items: [{ const: 1 }] }, "[1,2]", "[1,2]"],
  [{ type: "array", "x-note": "unknown keywords are ignored" }, "[]", "[]"],
])("against %j, the reply %j gives the JSON as it was written", (schema, reply, json) => {
  expect(judge(schema, reply)).toEqual({ json });
});

test.each([
  [{ required: ["constructor"] }, "{}", "constructor"],
  [{ properties: { at: { format: "date" } } }, '{"at":"soon"}', "/at"],
  [{ prefixItems: [{ const: 1 }] }, "[2]", "/0"],
  [{ $async: true, type: "string" }, "1", "must be string"],
  [{}, "Sure!", "JSON"],
  [{ type: "text" }, undefined, "schema is invalid"],
  [{ $ref: "other.json" }, undefined, "can't resolve"],
  [[], undefined, "not an object"],
])("against %j, the reply %j has a problem that names %j", (schema, reply, cause) => {
  expect(judge(schema, reply)).toEqual({ problem: expect.stringContaining(cause) });
});
