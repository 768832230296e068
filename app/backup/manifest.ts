import type { Extract } from "tar-stream";
import * as z from "zod";

/** A backup is a gzipped tar of the home, with this file first. */
export const MANIFEST_NAME = "parlor-backup.json";
/** Rises when an older Parlor would misread the layout. The database has a version of its own. */
export const FORMAT = 1;
/** Whatever is larger under that name is not ours, and is not read into memory. */
const MAX_MANIFEST_BYTES = 10_000;

const schema = z.object({
  format: z.int(),
  madeAt: z.string().optional(),
  keys: z.boolean().optional(),
  home: z.string().optional(),
});

export type Manifest = z.output<typeof schema>;
export type Member = Extract extends AsyncIterable<infer Item> ? Item : never;

/** Nothing, if this first member of an archive is not a manifest. */
export async function readManifest(member: Member): Promise<Manifest | undefined> {
  if (member.header.name !== MANIFEST_NAME || member.header.size > MAX_MANIFEST_BYTES) return undefined;
  const text = Buffer.concat(await Array.fromAsync(member as AsyncIterable<Buffer>)).toString();
  return schema.safeParse(JSON.parse(text)).data;
}
