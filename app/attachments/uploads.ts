import { pastLimits } from "../contract/attachment-limits.ts";
import type { StoredFile } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Blobs } from "../store/blobs.ts";

/** Clients send one file at a time, so only a runaway one meets this. */
const MAX_OPEN_UPLOADS = 16;

interface Upload {
  writer: ReturnType<Blobs["create"]>;
  pieces: number;
  bytes: number;
}

interface Place {
  upload: string;
  name: string;
  /** How many pieces came before. */
  index: number;
}

export type Uploads = ReturnType<typeof openUploads>;

/** The files that one connection is sending. Each piece goes straight to disk, and whatever is unfinished goes with it. */
export function openUploads(blobs: Blobs, closed: AbortSignal) {
  const open = new Map<string, Upload>();

  async function cancel(id: string): Promise<void> {
    const upload = open.get(id);
    open.delete(id);
    await upload?.writer[Symbol.asyncDispose]();
  }

  /** A client that has reconnected in the middle of a file must not store its second half as the whole. */
  function continued({ upload: id, name, index }: Place): Upload {
    const upload = open.get(id) ?? { writer: blobs.create(), pieces: 0, bytes: 0 };
    if (upload.pieces !== index) throw new ParlorError("refused", `${name} did not arrive whole. Attach it again.`);
    if (index === 0 && open.size >= MAX_OPEN_UPLOADS)
      throw new ParlorError("refused", `${MAX_OPEN_UPLOADS} files are already on their way. Wait for them.`);
    open.set(id, upload);
    return upload;
  }

  // What cannot be removed now is collected at the next start.
  closed.addEventListener("abort", () => void Promise.allSettled([...open.keys()].map(cancel)));

  return {
    cancel,

    async write(place: Place, piece: Buffer): Promise<void> {
      try {
        const upload = continued(place);
        upload.pieces++;
        upload.bytes += piece.length;
        const problem = pastLimits([{ name: place.name, bytes: upload.bytes }]);
        if (problem) throw new ParlorError("refused", problem);
        await upload.writer.write(piece);
      } catch (error) {
        await cancel(place.upload);
        throw error;
      }
    },

    async finish(place: Place): Promise<StoredFile> {
      try {
        const { writer, bytes } = continued(place);
        return { name: place.name.toWellFormed(), blob: await writer.finish(), bytes };
      } finally {
        await cancel(place.upload);
      }
    },
  };
}
