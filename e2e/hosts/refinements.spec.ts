import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";

test("commands set standing instructions, keep them from a bad file, and show a refinement", async ({
  host,
  model,
  folder,
}) => {
  await writeFile(join(folder, "rules.md"), "\uFEFFBe kind.\r\nПривет\r\n");
  await writeFile(join(folder, "wide.md"), "\uFEFFBe brief.\r\n", "utf16le");
  await host.run("instructions", "--set", "rules.md");
  const refused = await Promise.all(["wide.md", "gone.md", "-"].map((file) => host.run("instructions", "--set", file)));
  expect(refused).toMatchObject(
    ["as UTF-8", "gone.md cannot be read", "use --clear"].map((why) => ({
      code: 1,
      stderr: expect.stringContaining(why),
    })),
  );

  const operation = { target: "instructions", action: "add", text: "Use pnpm.", why: "Told.", evidence: "we use pnpm" };
  model.script({ calls: [{ name: "refine", input: { summary: "Prefer pnpm", operations: [operation] } }] });
  await host.run("send", "No, we use pnpm.");
  await host.run("approve", "ask-1");
  const [shown, printed] = await Promise.all([host.run("refinements", "show", "1"), host.run("instructions")]);
  expect(shown.stdout).toMatch(/in force {2}Prefer pnpm.*\+Use pnpm\..*Evidence: #1 You: No, we use pnpm\./s);
  expect(printed.stdout).toBe("Be kind.\nПривет\nUse pnpm.\n");
});
