import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";

test("each kind of file has its preview, however it was saved", async () => {
  const rig = await startRig();
  const read = (path) => rig.call("previews.read", { path });
  const shown = (name, content) => {
    writeFileSync(join(rig.folder, name), content);
    return read(name);
  };
  const png = await sharp({ create: { width: 4, height: 4, channels: 3, background: "red" } })
    .png()
    .toBuffer();

  expect(await shown("a10.txt", Buffer.from("\uFEFFé\r\nb", "utf16le"))).toMatchObject({ text: "é\nb", cut: false });
  expect(await shown("a9.txt", "")).toMatchObject({ type: "text", text: "" });
  expect(await shown("b.png", png)).toMatchObject({ type: "image", mediaType: "image/png" });
  expect(await shown("c.bin", Buffer.of(1, 0, 2))).toMatchObject({ type: "binary", bytes: 3 });
  const large = await shown("d.log", "a line\n".repeat(200_000));
  expect([large.cut, large.bytes, large.text.slice(-7)]).toEqual([true, 1_400_000, "a line\n"]);
  expect((await shown("e.env", `KEY=${rig.env.ANTHROPIC_API_KEY}`)).text).toMatch(/^KEY=\[masked key/);
  execFileSync("mkfifo", [join(rig.folder, "pipe")]);
  expect(await read("pipe")).toMatchObject({ type: "binary" });
  expect(await read("c.bin/none")).toMatchObject({ type: "missing" });

  mkdirSync(join(rig.folder, "src"));
  const { items, parent } = await read("~/project");
  expect(items.slice(0, 3).map(({ name }) => name)).toEqual(["src", "a9.txt", "a10.txt"]);
  expect(parent).toBe(rig.user);
});

test("Parlor's private folder is not shown, listed or linked, also through a link", async () => {
  const rig = await startRig();
  symlinkSync(rig.home.private, join(rig.folder, "link"));
  const hidden = [rig.home.private, rig.home.database, "link/parlor.db"];
  for (const path of hidden) await expect(rig.call("previews.read", { path })).rejects.toThrow("never shown");
  const paths = [...hidden, "none.ts", "nul\0", "../project"];
  expect(await rig.call("previews.existing", { paths })).toEqual(["../project"]);
  const { items } = await rig.call("previews.read", { path: rig.home.root });
  expect(items.map(({ name }) => name)).not.toContain("private");
});
