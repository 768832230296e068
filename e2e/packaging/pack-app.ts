import { existsSync } from "node:fs";
import { chmod, cp, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { extractAll } from "@electron/asar";
import lockfile from "../../package-lock.json" with { type: "json" };
import { DIST, ROOT } from "../../scripts/folders.ts";
import { builtFiles, filesIn } from "./shipped.ts";
import { copyWorkTree, runAsUser } from "./work-tree.ts";

/** All of Electron that the packer looks for: the mark before its fuses, their version and number, and each one's state. */
const STUB_BINARY = `dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08${"1".repeat(8)}`;

/** Runs electron-builder for Linux around a stub of Electron, and leaves app.asar opened into a folder of that name. */
export async function packApp(scratch: string) {
  const [source, stub] = [join(scratch, "source"), join(scratch, "electron")];
  await copyWorkTree(source);
  await copyShippedPackages(source);
  for (const path of builtFiles(DIST)) await cp(join(DIST, path.slice("dist".length)), join(source, path));
  await mkdir(stub);
  await writeFile(join(stub, "electron"), STUB_BINARY);

  const builder = join(ROOT, "node_modules/electron-builder/cli.js");
  const output = join(scratch, "release");
  const options = ["--linux", "--dir", `-c.electronDist=${stub}`, `-c.directories.output=${output}`];
  const electronVersion = `-c.electronVersion=${lockfile.packages["node_modules/electron"].version}`;
  await runAsUser(source, process.execPath, builder, ...options, electronVersion);
  await rm(source, { recursive: true });

  const resources = join(
    output,
    process.arch === "x64" ? "linux-unpacked" : `linux-${process.arch}-unpacked`,
    "resources",
  );
  const [archive, opened] = [join(resources, "app.asar"), join(scratch, "opened")];
  extractAll(archive, opened);
  await rm(archive);
  await rename(opened, archive);
  return { resources, archive, unpacked: `${archive}.unpacked` };
}

/** The packer asks npm what each package requires, and through a linked node_modules npm finds none of it. */
async function copyShippedPackages(copy: string): Promise<void> {
  const isNodeItself = (path: string) => /node_modules.node.(bin|node_modules)$/.test(path);
  for (const [path, locked] of Object.entries(lockfile.packages)) {
    if (path && !("dev" in locked) && existsSync(join(ROOT, path)))
      await cp(join(ROOT, path), join(copy, path), { recursive: true, filter: (path) => !isNodeItself(path) });
  }
}

/** The archive is no real folder, so no program, worker or command starts from it. This makes that so for Node too. */
export async function disarm(archive: string): Promise<void> {
  for (const path of filesIn(archive)) {
    if (/^(bin|dist\/agent)\/|-(worker|process)\.cjs$/.test(path)) await rm(join(archive, path));
    else await chmod(join(archive, path), 0o644);
  }
}
