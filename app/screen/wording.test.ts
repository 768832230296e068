import { expect, test } from "vitest";
import { describeChange, describeScreen, describeValues, MAX_SCREEN_CHARS, withoutAddresses } from "./wording.ts";

const section = (anchor, level, lines = [`In ${anchor}`]) => ({ anchor, title: anchor.toUpperCase(), level, lines });
const screenOf = (sections, values = []) => ({
  page: "Licks",
  guidance: [],
  sections,
  actions: [],
  values,
  hasTerminal: false,
});

test("a section comes with those under it, and an unknown one is refused with those that exist", () => {
  const screen = screenOf([section("a", 2), section("b", 3), section("c", 2)]);
  expect(describeScreen(screen, "#A")).toBe("## A {#a}\nIn a\n### B {#b}\nIn b");
  expect(() => describeScreen(screen, "d")).toThrow("The sections are: a, b, c, act.");
});

test("past the limit the omitted sections are named, and every line can be read through them", () => {
  const lines = Array.from({ length: 900 }, (_, index) => `Event number ${index} ran.`);
  const screen = screenOf([section("log", 2, lines), section("small", 2)]);
  const first = describeScreen(screen);
  const omitted = [...first.split("Left out")[1].matchAll(/\{#(.+?)\}/g)].map(([, anchor]) => anchor);
  const texts = [first, ...omitted.map((anchor) => describeScreen(screen, anchor))];
  expect(first).toContain("In small");
  expect(first).toContain("LOG, part 2 {#log.2}");
  for (const text of texts) expect(text.length).toBeLessThanOrEqual(MAX_SCREEN_CHARS);
  expect(texts.join("\n").match(/^Event.*/gm)).toEqual(lines);
});

test("a report of change has only what differs", () => {
  const value = (name, value) => ({ name, description: name, value });
  const before = screenOf([section("a", 2, ["same", "old"])], [value("tab", "One"), value("theme", "dark")]);
  const after = screenOf([section("a", 2, ["same", "new"])], [value("tab", "Two"), value("theme", "dark")]);
  expect(describeChange(before, after)).toBe('tab = "Two"\n+ new\n- old');
  expect(describeChange(after, after)).toBe("Nothing on screen changed.");
  expect(describeValues(after, ["tab"])).toBe('tab (tab): "Two"');
  expect(() => describeValues(after, ["key"])).toThrow("The values are: tab, theme.");
});

test.each([
  ["post to https://hooks.example.com/T0/B1/xyz now", "post to https://hooks.example.com/… now"],
  ["HTTP://me:pass@example.com:81?key=1", "HTTP://example.com:81/…"],
  ["postgres://me:hunter2@db.example.com/app", "postgres://db.example.com/…"],
  ["wss://example.com/live?token=abc", "wss://example.com/…"],
  ['"https://example.com"', '"https://example.com"'],
])("of the address in %s only the host is read", (text, read) => {
  expect(withoutAddresses(text)).toBe(read);
});
