import { expect, test } from "../support/fixtures.ts";
import { putFiles, treeOf } from "../support/trees.ts";

test("parlor rewind says what it would do, does it, and takes that back", async ({ host, model, folder }) => {
  expect(await host.run("rewind")).toMatchObject({ code: 1, stderr: "Cone has no turn to rewind.\n" });
  putFiles(folder, { "a.txt": "old\n" });
  model.script({ calls: [{ name: "bash", input: { command: "echo new | tee a.txt b.txt" } }] }, { text: "Done." });
  await host.run("send", "Change them");
  putFiles(folder, { "b.txt": "mine\n" });
  const worked = treeOf(folder);
  const rest = "b.txt: Conflict. It has been changed since.\n\nThe dropped prompt:\nChange them\n";

  expect((await host.run("rewind", "--dry-run")).stdout).toBe(
    `Would rewind 1 turn.\n\nWould restore:\n  a.txt\n\nWould leave alone:\n  ${rest}`,
  );
  expect(treeOf(folder)).toEqual(worked);
  expect((await host.run("rewind")).stdout).toBe(
    `Rewound 1 turn. Restored 1 file. Left 1 file alone.\n\nRestored:\n  a.txt\n\nLeft alone:\n  ${rest}`,
  );
  expect(treeOf(folder)).toEqual({ ...worked, "a.txt": "file 644 old\n" });
  expect((await host.run("rewind", "--undo")).stdout).toContain("Undid the rewind. Brought back 1 file.");
  expect(JSON.parse((await host.run("rewind", "--keep-files", "--json")).stdout)).toMatchObject({ restored: [] });
  expect(treeOf(folder)).toEqual(worked);

  expect((await host.run("rewind", "--turns", "0")).code).toBe(2);
  expect((await host.run("rewind", "--undo", "--dry-run")).code).toBe(2);
});
