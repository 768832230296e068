import { readdirSync } from "node:fs";
import { type RigOptions, startRig } from "./in-process.ts";
import { resultOf } from "./recalling.ts";
import { putFiles } from "./trees.ts";

/** A rig whose folder holds these files. */
export async function startSlotRig(files: Parameters<typeof putFiles>[1] = {}, options: RigOptions = {}) {
  const rig = await startRig(options);
  putFiles(rig.folder, files);
  const use = async (name: string, input: object = {}, to?: string) => (await resultOf(rig, name, input, to)).text;
  return {
    ...rig,
    use,
    /** A result, and those of the calls by which each page says to go on. */
    async pages(name: string, input: object): Promise<string[]> {
      const pages: string[] = [];
      for (let next: object | undefined = input; next; ) {
        const page = await use(name, next);
        pages.push(page);
        const onward = /(?:More|The next file): env_\w+ (.*)\]$/.exec(page)?.[1];
        next = onward && JSON.parse(onward);
      }
      return pages;
    },
    blobFiles: () =>
      readdirSync(rig.home.blobs, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()),
  };
}
