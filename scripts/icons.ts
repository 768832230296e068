// `npm run icons` draws each system's icon files from icon.svg. Both containers are a table in front of PNG files.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { ROOT } from "./folders.ts";

const FOLDER = join(ROOT, "main/desktop/icons");
const LINUX_SIZES = [32, 48, 128, 256, 512];
const WINDOWS_SIZES = [16, 24, 32, 48, 64, 256];
/** Apple's code for each size. The first two are 16 and 32 points at twice the density. */
const MAC_SIZES = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 };
/** macOS expects a margin around the tile. Elsewhere it would only make the icon look small. */
const TILE = { left: 80, top: 80, width: 864, height: 864 };

const drawing = () => sharp(join(FOLDER, "icon.svg"));
const withMargin = (size: number) => drawing().resize(size).png({ compressionLevel: 9 }).toBuffer();
const tile = (size: number) => drawing().extract(TILE).resize(size).png({ compressionLevel: 9 }).toBuffer();

async function ico(): Promise<Buffer> {
  const images = await Promise.all(WINDOWS_SIZES.map(tile));
  const header = Buffer.from([0, 0, 1, 0, images.length, 0]);
  let offset = header.length + 16 * images.length;
  const entries = images.map(({ length }, index) => {
    // A side of 256 is written as 0. Then come one plane, and 32 bits a pixel.
    const side = (WINDOWS_SIZES[index] ?? 0) % 256;
    const entry = Buffer.concat([Buffer.from([side, side, 0, 0, 1, 0, 32, 0])], 16);
    entry.writeUInt32LE(length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += length;
    return entry;
  });
  return Buffer.concat([header, ...entries, ...images]);
}

async function icns(): Promise<Buffer> {
  function block(code: string, content: Buffer): Buffer {
    const header = Buffer.alloc(8, code);
    header.writeUInt32BE(header.length + content.length, 4);
    return Buffer.concat([header, content]);
  }
  const blocks = Object.entries(MAC_SIZES).map(async ([code, size]) => block(code, await withMargin(size)));
  return block("icns", Buffer.concat(await Promise.all(blocks)));
}

await writeFile(join(FOLDER, "icon.ico"), await ico());
await writeFile(join(FOLDER, "icon.icns"), await icns());
for (const size of LINUX_SIZES) await writeFile(join(FOLDER, `${size}x${size}.png`), await tile(size));
