import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { exchange, resultOf } from "../../e2e/support/recalling.ts";
import { fold, locate } from "../contract/matching.ts";

const hitsOf = async (rig, query, limit?) => (await rig.call("search.find", { query, limit })).hits;
const found = async (rig, query) => (await hitsOf(rig, query)).map(({ excerpt }) => excerpt);

function indexed(rig) {
  const db = new Database(rig.home.database, { readonly: true });
  const count = db.prepare("SELECT count(*) FROM text_index").pluck().get();
  db.close();
  return count;
}

test("text is found in any script, by any part of it, whatever its case and accents", async () => {
  const rig = await startRig();
  const cases = {
    我们明天去北京开会: ["北京", "北", "会", "明天去北京"],
    東京タワーがきれいです: ["タワー", "ﾀﾜｰ", "が", "きれ"],
    "서울에서 만나요": ["서울", "만나"],
    ไอศกรีมอร่อยมาก: ["อร่อย"],
    "Crème BRÛLÉE an der Straße in Łódź": ["creme brulee", "STRASSE", "lodz", "ûl", "cre\u0300me"],
    "Привет, ΟΔΟΣ": ["привет", "οδός"],
    "parseHttpHeader 🍦 isn’t done": ["httphead", "🍦", "isn't"],
  };
  for (const text of Object.keys(cases)) await exchange(rig, text, "-");
  for (const [text, queries] of Object.entries(cases))
    for (const query of queries) expect(await found(rig, query), query).toEqual([text]);
  for (const query of ["南京", "か", "京北", " \n", "\u0301"]) expect(await found(rig, query), query).toEqual([]);
});

test("any query is just text", async () => {
  const rig = await startRig();
  const odd = ['"', "a*", "NEAR(x y)", "col:1", "-x", "100%", "_", "\\d+", "a OR b", "'; DROP", "[^", "\0", "$&"];
  for (const text of odd) await exchange(rig, `<${text}>`, "=");
  for (const text of odd) expect((await found(rig, text))[0], text).toBe(`<${text}>`);
  expect(await found(rig, ".*")).toEqual([]);
  expect(await found(rig, "\ud83c")).toEqual([]);
  await expect(found(rig, "x".repeat(1_001))).rejects.toThrow("at most 1000 characters");
});

test("the index never hides what a plain scan would find, and a match is located in the text as written", async () => {
  const unit = fc.constantFrom(..."abAÉé ßﬁ\n中文字がカ😀😁한\u0301.");
  const texts = await fc.sample(fc.string({ unit, minLength: 8, maxLength: 30 }), { seed: 7, numRuns: 25 });
  const rig = await startRig();
  for (const text of texts) await exchange(rig, `${text}.`, "=");
  const said = (await rig.entries()).filter(({ kind }) => kind === "user");
  const plain = (text) => fold(text).replace(/\s+/g, " ").trim();

  const slices = fc.tuple(fc.constantFrom(...texts), fc.nat(7), fc.integer({ min: 1, max: 6 }));
  for (const [text, start, length] of await fc.sample(slices, { seed: 7, numRuns: 200 })) {
    const query = [...text].slice(start, start + length).join("");
    if (!plain(query)) continue;
    const holders = said.filter((entry) => plain(entry.text).includes(plain(query)));
    const hits = (await hitsOf(rig, query)).map(({ entry }) => entry);
    expect(hits.slice(0, holders.length), query).toEqual(holders.map(({ id }) => id).reverse());
    const [[from, to]] = locate(text, query);
    expect(plain(text.slice(from, to)), query).toContain(plain(query));
  }
});

test("the phrase comes before its scattered words, and each kind of entry says what it is", async () => {
  const rig = await startRig();
  await exchange(rig, "a red\n  door");
  rig.model.script(
    { thinking: "door is red", calls: [{ name: "find", input: { glob: 'red "door"' } }] },
    { text: "No door, nor red." },
  );
  await rig.ask("only red");
  expect(await hitsOf(rig, "red door")).toMatchObject([
    { kind: "user", excerpt: "a red door", name: "Cone" },
    { kind: "text" },
    ...(await rig.entries())
      .filter(({ kind, text }) => kind === "result" && text.includes("door"))
      .map(() => ({ kind: "result" })),
    { kind: "thinking", block: 0 },
  ]);
  expect(await hitsOf(rig, 'red "door"')).toContainEqual(expect.objectContaining({ kind: "call", block: 1 }));
  expect(await rig.call("search.find", { query: "red", limit: 2 })).toMatchObject({ hits: { length: 2 }, more: true });
});

test("archived cones are searched; dropped turns, recalls and deleted cones are not", async () => {
  const rig = await startRig();
  await rig.call("cones.create", { name: "Old" });
  await exchange(rig, "walrus one", "-", "Old");
  await resultOf(rig, "recall", { query: "walrus" }, "Old");
  await exchange(rig, "walrus two");
  await rig.call("cones.archive", { to: "Old", archived: true });
  expect(await hitsOf(rig, "walrus")).toMatchObject([{ name: "Cone" }, { name: "Old", archived: true }]);

  await rig.call("rewind.apply", {});
  expect(await found(rig, "walrus")).toEqual(["walrus one"]);
  await rig.call("cones.delete", { to: "Old" });
  expect(await found(rig, "walrus")).toEqual([]);
  expect(indexed(rig)).toBe(2);
});

test("scoops are searched, and entries that a branch shares are found once, for as long as any cone holds them", async () => {
  const rig = await startRig();
  const { id } = await rig.call("scoops.spawn", { name: "Helper" });
  await exchange(rig, "narwhal", "-", id);
  expect(await hitsOf(rig, "narwhal")).toMatchObject([{ agent: id, name: "Helper" }]);

  await exchange(rig, "walrus");
  await exchange(rig, "later");
  const { cone } = await rig.call("rewind.branch", { entry: (await rig.entries()).at(-1).id });
  expect(await hitsOf(rig, "walrus")).toMatchObject([{ agent: "cone" }]);
  await rig.call("rewind.apply", { to: "cone", turns: 2 });
  expect(await hitsOf(rig, "walrus")).toMatchObject([{ agent: cone.id }]);
  await rig.call("cones.delete", { to: "cone" });
  expect(await hitsOf(rig, "walrus")).toMatchObject([{ agent: cone.id }]);
  expect((await resultOf(rig, "recall", { query: "walrus" }, cone.id)).text).toMatch(/user\]\nwalrus$/);
});

test("a round indexes nothing; the index catches up when the host is quiet, also after a crash", async () => {
  const rig = await startRig();
  await exchange(rig, "Hello");
  await rig.crash();
  expect(indexed(rig)).toBe(0);
  rig.clock.advance(1_000);
  await expect.poll(() => indexed(rig)).toBe(2);
});

test("pages after an entry join up to the end of its branch", async () => {
  const rig = await startRig();
  const calls = Array.from({ length: 230 }, () => ({ name: "recall", input: { query: "go" } }));
  rig.model.script({ calls });
  await rig.ask("Go");
  const [first, ...rest] = await rig.entries();
  const page = await rig.call("chat.after", { to: "cone", entry: first.id });
  const last = await rig.call("chat.after", { to: "cone", entry: page.later });
  expect([[...page.entries, ...last.entries], last.later]).toEqual([rest, null]);
  await rig.call("rewind.apply", {});
  await expect(rig.call("chat.after", { to: "cone", entry: first.id })).rejects.toThrow("no longer part");
});
