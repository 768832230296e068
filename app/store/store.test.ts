import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { migrate } from "./migrate.ts";
import { MIGRATIONS } from "./migrations/index.ts";
import { openStore } from "./store.ts";
import { cachedRows } from "./updater.ts";

function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), "parlor-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "parlor.db");
}

function open(file = scratchFile(), onCommit = undefined) {
  const store = openStore({ file, onCommit, onEffectError: expect.unreachable });
  onTestFinished(store.close);
  const put = (name, value = "1") => store.sql("INSERT INTO facts VALUES (?, ?)").run(name, value);
  return { ...store, put, names: () => store.sql("SELECT name FROM facts").pluck().all() };
}

const schemaOf = (db) => db.prepare("SELECT sql FROM sqlite_schema ORDER BY name").pluck().all();

test.each(MIGRATIONS.map((_, index) => index + 1))("a database of format %i is brought up to date", (version) => {
  const [old, fresh] = [new Database(scratchFile()), new Database(scratchFile())];
  migrate(old, MIGRATIONS.slice(0, version));
  old.exec("INSERT INTO agents (id, name, folder, thinking, createdAt) VALUES ('cone', 'Kept', '/', 'off', 0)");
  migrate(old);
  migrate(fresh);
  expect(schemaOf(old)).toEqual(schemaOf(fresh));
  expect(old.prepare("SELECT name FROM agents").pluck().all()).toEqual(["Kept"]);
  expect(old.pragma("user_version", { simple: true })).toBe(MIGRATIONS.length);
});

test("an upgrade that fails leaves the format that the last version reads", () => {
  const db = new Database(scratchFile());
  const migrations = ["CREATE TABLE a (x)", "CREATE TABLE b (x)", "CREATE TABLE c (x); NONSENSE"];
  migrate(db, migrations.slice(0, 1));
  expect(() => migrate(db, migrations)).toThrow("syntax error");
  expect([db.pragma("user_version", { simple: true }), schemaOf(db)]).toEqual([1, ["CREATE TABLE a (x)"]]);
});

test("a newer database is refused untouched", () => {
  const file = scratchFile();
  const db = new Database(file);
  migrate(db, [...MIGRATIONS, "CREATE TABLE future (x)"]);
  db.close();
  const before = readFileSync(file);
  expect(() => open(file)).toThrow("newer Parlor");
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("a file that is no database is named as damaged and kept", () => {
  const file = scratchFile();
  writeFileSync(file, "not a database ".repeat(100));
  expect(() => open(file)).toThrow("damaged");
  expect(readFileSync(file, "utf8")).toBe("not a database ".repeat(100));
});

test("changes queued together share one commit, and one that fails takes only its own effects with it", async () => {
  let commits = 0;
  const store = open(undefined, () => commits++);
  const effects = [];
  const change = (name) =>
    store.commit(() => {
      store.put(name);
      store.afterCommit(() => effects.push([name, commits]));
      if (name === "b") throw new Error("No.");
    });
  const outcomes = await Promise.allSettled(["a", "b", "c"].map(change));
  expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(store.names()).toEqual(["a", "c"]);
  expect(effects).toEqual([
    ["a", 1],
    ["c", 1],
  ]);
});

test("a change that does not fit is an error in plain words, and nothing of it is kept", async () => {
  const store = open();
  store.sql("PRAGMA max_page_count = 1").get();
  const failing = store.commit(() => [store.put("small"), store.put("large", "x".repeat(1e6))]);
  await expect(failing).rejects.toThrow("The disk is full");
  expect(store.names()).toEqual([]);
});

describe("a cached row", () => {
  const reader = (store) => (name) =>
    store.cached("facts.name", name, () => store.sql("SELECT value FROM facts WHERE name = ?").get(name));

  test("is read once, and again after any statement changes it", () => {
    const store = open();
    const get = reader(store);
    expect(get("a")).toBeUndefined();
    store.put("a");
    expect(get("a")).toBe(get("a"));
    expect([get("a"), get("b")]).toEqual([{ value: "1" }, undefined]);
    store.sql("UPDATE facts SET name = 'b'").run();
    expect([get("a"), get("b")]).toEqual([undefined, { value: "1" }]);
    store.sql("DELETE FROM facts").run();
    expect(get("b")).toBeUndefined();
  });

  test("is after an update what the table holds, also if that is rolled back or finds no row", () => {
    const store = open();
    store.sql("CREATE TABLE tubs (id INTEGER PRIMARY KEY, flavour, litres)").run();
    store.sql("INSERT INTO tubs VALUES (1, 'mint', 4)").run();
    const tubs = cachedRows(store, "tubs");
    tubs.update(1, { flavour: undefined, litres: null });
    tubs.update(2, { litres: 1 });
    const failing = () => {
      tubs.update(1, { flavour: "mango" });
      throw new Error("No.");
    };
    expect([tubs.get(1), tubs.get(2)]).toEqual([{ id: 1, flavour: "mint", litres: null }, undefined]);
    expect(() => store.transaction(failing)).toThrow("No.");
    expect([tubs.get(1)]).toEqual(store.sql("SELECT * FROM tubs").all());
  });

  test("does not outlive the rollback of the change that it saw, and is still watched afterwards", () => {
    const store = open();
    const get = reader(store);
    const change = () => {
      store.put("a");
      expect(get("a")).toEqual({ value: "1" });
      throw new Error("No.");
    };
    expect(() => store.transaction(change)).toThrow("No.");
    expect(get("a")).toBeUndefined();
    store.put("a");
    expect(get("a")).toEqual({ value: "1" });
  });
});
