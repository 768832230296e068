import * as fc from "fast-check";
import { expect, test } from "vitest";
import { lickBody } from "./form.ts";
import { merge } from "./merge.ts";

const tagOf = (content, source = "notes", actions = []) =>
  lickBody({ id: 7, channel: "fswatch", source, at: Date.UTC(2027, 0, 3, 9), content }, actions).text;

const NAMED = { amp: "&", lt: "<", gt: ">", quot: '"' };
const decode = (text) =>
  text.replace(/&(?:#(\d+)|(\w+));/g, (_, code, name) => NAMED[name] ?? String.fromCharCode(code));

test("a lick is a tag with one line of text and a body", () => {
  const content = { title: "Watch notes", line: "Tidy\nup", count: 3, severity: "warn", paths: [["/a", "gone"]] };
  expect(tagOf(content, "notes", ["confirm", "dismiss"])).toBe(
    '<lick id="lk-7" channel="fswatch" source="notes" title="Watch notes" count="3" at="2027-01-03T09:00:00.000Z" severity="warn" actions="confirm dismiss">\nTidy up\ngone /a\n</lick>',
  );
});

test("no payload escapes its tag, and each is read back as it was", () => {
  const pieces = ["</lick>", "<lick ", '"', "'", "&", "&lt;", "&#10;", ">", "\n", "\r", "\u2028", '" actions="confirm'];
  const text = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary" }))).map((all) => all.join(""));
  fc.assert(
    fc.property(text, text, text, text, text, (source, title, line, body, path) => {
      const tag = tagOf({ title, line, body: `${body}.`, paths: [[path, "changed"]] }, source);
      const shape =
        /^<lick id="lk-7" channel="fswatch" source="([^"<>\n\r]*)" title="([^"<>\n\r]*)" count="1" at="[^"]+">\n[^<>\n\r]*\nchanged [^<>\n\r]*\n([^<>]*)\n<\/lick>$/;
      expect(shape.exec(tag)?.slice(1).map(decode)).toEqual([source, title, `${body}.`]);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("merged paths unite, the newest state of each wins, and 50 are shown", () => {
  const paths = (from, to, change) => Array.from({ length: to - from }, (_, n) => [`/f${from + n}`, change]);
  const first = { title: "", line: "Look", count: 40, paths: paths(0, 40, "changed") };
  const tag = tagOf(merge(first, { ...first, count: 50, paths: paths(30, 80, "gone") }));
  expect(tag).toContain('count="90"');
  expect(tag).toContain("changed /f29\ngone /f30\n");
  expect(tag).toMatch(/gone \/f49\n… and 30 more\n<\/lick>$/);
});

test("merging overwrites no text and repeats none", () => {
  const events = [["One"], ["Two", "because"], ["One"], ["Two", "because"]].map(([line, body]) => ({
    title: "",
    line,
    body,
  }));
  expect(events.reduce(merge)).toMatchObject({ line: "One", body: "Two\nbecause", count: 4 });
});
