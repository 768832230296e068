import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { symlinkSync, truncateSync } from "node:fs";
import sharp from "sharp";
import { expect, test } from "vitest";
import { pdfOf } from "../../e2e/support/sample-files.ts";
import { openWorkbench } from "../../e2e/support/workbench.ts";
import { MAX_IMAGE_BYTES } from "./image.ts";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const numbered = (count, pad = "") => Array.from({ length: count }, (_, i) => `${i + 1}${pad}\n`).join("");
const plain = (width, height) => sharp({ create: { width, height, channels: 3, background: "red" } });

test.each([
  ["UTF-8", "é\n😀"],
  ["a BOM and CRLF", "\uFEFFé\r\n😀"],
  ["UTF-16LE", utf16("é\r\n😀")],
  ["UTF-16BE", utf16("é\n😀").swap16()],
])("a file in %s reads as clean text", async (_, content) => {
  const { use, put } = openWorkbench();
  put("a.txt", content);
  expect((await use("read", { path: "a.txt" })).text).toBe("é\n😀");
});

test.each([
  ["short lines", numbered(5000), Buffer.from],
  ["long lines", numbered(3000, "é😀".repeat(30)), Buffer.from],
  ["UTF-16 with CRLF", numbered(3000, "😀".repeat(30)), (text) => utf16(text.replaceAll("\n", "\r\n"))],
])("following the offsets through %s gives the whole file once", async (_, content, encode) => {
  const { use, put } = openWorkbench();
  put("a.txt", encode(content));
  let whole = "";
  for (let offset = 1; offset; ) {
    const { text } = await use("read", { path: "a.txt", offset });
    whole += text.replace(/\[Lines .*\]$/, "");
    offset = Number(/offset=(\d+)/.exec(text)?.[1]);
  }
  expect(whole).toBe(content);
});

test("a page says where it is, and an offset past the end says how long the file is", async () => {
  const { use, put } = openWorkbench();
  put("a", "1\n2\n3\n4");
  put("full", numbered(2000));
  put("empty", "");
  const read = async (input) => (await use("read", { path: "a", ...input })).text;
  expect(await read({ offset: 2, limit: 2 })).toBe("2\n3\n[Lines 2-3 of 4. Continue with offset=4.]");
  expect(await read({ offset: 4, limit: 1 })).toBe("4");
  expect(await read({ offset: 5 })).toContain("only 4 lines");
  expect(await read({ path: "full" })).toBe(numbered(2000));
  expect(await read({ path: "empty" })).toBe("[The file is empty.]");
});

test("a huge line is cut between characters, with a command that shows the rest", async () => {
  const { use, put } = openWorkbench();
  put("FILE", `a${"😀".repeat(13_000)}end\nnext\n`);
  const { text } = await use("read", { path: "FILE" });
  expect(text).toMatch(/^a(😀)+\n\[Line 1 is cut.*offset=2/su);
  const rest = await use("bash", { command: /bash: (.*)\]/.exec(text)[1] });
  expect(text.split("\n")[0] + rest.text).toBe(`a${"😀".repeat(13_000)}end\n`);
});

test("a file far larger than memory is paged, and Stop ends a search for a late line", async () => {
  const { use, put, at } = openWorkbench();
  put("huge", numbered(5000));
  truncateSync(at("huge"), 200 * 1024 ** 3);
  expect((await use("read", { path: "huge", offset: 7, limit: 1 })).text).toBe(
    "7\n[Lines 7-7. Continue with offset=8.]",
  );
  const stop = new AbortController();
  const reading = use("read", { path: "huge", offset: 9999 }, { signal: stop.signal });
  stop.abort();
  expect((await reading).text).toContain("aborted");
});

test.each([
  ["binary", "is a binary file (3 bytes)"],
  ["pipe", "device, pipe or socket"],
  ["/dev/zero", "devices, which are outside the fence"],
  [".", "is a folder"],
  ["absent", "does not exist"],
  ["binary/below", "is a file, not a folder"],
  ["loop", "form a loop"],
  ["a\0b", "NUL"],
  ["a/".repeat(2_049), "at most 4096 characters"],
])("reading %j says what it is", async (path, sentence) => {
  const { use, put, at } = openWorkbench();
  put("binary", Buffer.of(1, 0, 2));
  execFileSync("mkfifo", [at("pipe")]);
  symlinkSync("loop", at("loop"));
  expect((await use("read", { path })).text).toContain(sentence);
});

test("a PDF is read as its text, a part at a time, and a damaged one is an error", async () => {
  const { use, put } = openWorkbench();
  put("menu", pdfOf("Pistachio", "Mango"));
  expect((await use("read", { path: "menu" })).text).toBe("[Page 1]\nPistachio\n[Page 2]\nMango\n");
  expect((await use("read", { path: "menu", offset: 4 })).text).toMatch(/^Mango\n/);
  put("menu", "%PDF-1.7 and no more");
  expect((await use("read", { path: "menu" })).text).toContain("The PDF menu cannot be read");
});

test.each(["png", "jpeg", "gif", "webp"])("a %s is known by its content and stored as a blob", async (format) => {
  const { use, put, blobs } = openWorkbench();
  put("picture", await plain(30, 20).toFormat(format).toBuffer());
  const { text, images } = await use("read", { path: "picture" });
  expect(text).toBe("Image picture, 30x20.");
  expect(await sharp(await blobs.read(images[0].blob)).metadata()).toMatchObject({
    width: 30,
    format: images[0].mediaType.replace("image/", ""),
  });
});

test("an image is turned upright and scaled to fit in pixels and in bytes", async () => {
  const { use, put, blobs } = openWorkbench();
  put("wide.jpg", await plain(9000, 90).withMetadata({ orientation: 6 }).jpeg().toBuffer());
  expect((await use("read", { path: "wide.jpg" })).text).toContain("90x9000, shown at 20x2000");
  const raw = { width: 1000, height: 1000, channels: 3 };
  put("noise.png", await sharp(randomBytes(3_000_000), { raw }).png().toBuffer());
  const { images } = await use("read", { path: "noise.png" });
  expect((await blobs.read(images[0].blob)).length).toBeLessThanOrEqual(MAX_IMAGE_BYTES);
});

test.each(["png", "jpeg"])("a truncated %s is an error with no image", async (format) => {
  const { use, put } = openWorkbench();
  const whole = await plain(900, 900).toFormat(format).toBuffer();
  put("cut", whole.subarray(0, whole.length / 2));
  expect(await use("read", { path: "cut" })).toEqual({ status: "error", text: expect.stringContaining("damaged") });
});
