import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import type { Member } from "./manifest.ts";

/** An archive's members in order; each must be read or resumed. It ends well only if gzip's checksum holds. */
export async function* membersOf(file: string, signal: AbortSignal): AsyncGenerator<Member> {
  const archive = extract();
  const read = pipeline(
    createReadStream(file, { signal }),
    createGunzip(),
    archive as unknown as NodeJS.WritableStream,
  );
  // A reader that stops early ends the pipeline, and that is no failure.
  read.catch(() => {});
  yield* archive;
  await read;
}
