import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";

test("a backup of a running host is restored into an empty home, where search finds its text", async ({
  host,
  scratch,
}) => {
  await host.run("send", "Die Brücke in 東京");
  expect(await host.run("backup", "home.tgz")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Saved keys are left out"),
  });
  expect(await host.run("restore", "home.tgz")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already in use"),
  });

  await host.kill();
  host.env.PARLOR_HOME = join(scratch, "second");
  expect(await host.run("restore", "home.tgz")).toMatchObject({ code: 0, stderr: "" });
  await host.start();
  expect((await host.run("search", "brucke", "in")).stdout).toMatch(
    /^Cone {2}#1 {2}\d{4}-\d\d-\d\d {2}Die Brücke in 東京\n$/,
  );
  expect(JSON.parse((await host.run("search", "--json", "京")).stdout)).toMatchObject([
    { agent: "cone", entry: 1, kind: "user" },
  ]);
  expect(await host.run("search", "--", "-absent")).toMatchObject({ code: 0, stdout: "", stderr: "No matches.\n" });
  expect((await host.run("search", "x", "--limit", "0")).code).toBe(2);
});
