import { hostname } from "node:os";
import { expect, test } from "vitest";
import { guard } from "./guard.ts";

const verdict = (listensOn, headers, url = "/token/socket") => {
  const result = guard({ headers, url }, "token", listensOn);
  return result.status ?? result;
};

test.each([
  ["127.0.0.1", "127.0.0.1:7000", "/socket"],
  ["127.0.0.1", "LOCALHOST:9999", "/socket"],
  ["127.0.0.1", "[::1]:9999", "/socket"],
  ["127.0.0.1", "stranger.example:7000", 403],
  ["127.0.0.1", "127.0.0.1.stranger.example", 403],
  ["127.0.0.1", "192.0.2.1:7000", 403],
  ["127.0.0.1", undefined, 403],
  ["0.0.0.0", "192.0.2.1:7000", "/socket"],
  ["0.0.0.0", `${hostname()}:7000`, "/socket"],
  ["0.0.0.0", "stranger.example:7000", 403],
  ["Desk.Example", "desk.example:7000", "/socket"],
])("listening on %s, a request for %s gets %s", (listensOn, host, expected) => {
  expect(verdict(listensOn, { host })).toBe(expected);
});

test.each([
  ["http://localhost:7000", "/socket"],
  ["http://localhost:7001", 403],
  ["http://stranger.example", 403],
  ["null", 403],
])("a page from %s gets %s", (origin, expected) => {
  expect(verdict("127.0.0.1", { host: "localhost:7000", origin })).toBe(expected);
});

test("a frame's files need no token and no origin, but the right name, and lead to no socket", () => {
  expect(verdict("127.0.0.1", { host: "localhost", origin: "null" }, "/frames/socket?x")).toBe("/frames/socket");
  expect(verdict("127.0.0.1", { host: "stranger.example" }, "/frames/ticket/")).toBe(403);
});

test.each(["/", "//", "/toke/", "/tokens/", "/TOKEN/", "/x/token/", "/?token", "*"])("%s lacks the token", (url) => {
  expect(verdict("127.0.0.1", { host: "localhost" }, url)).toBe(401);
});
