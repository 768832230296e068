import { type IncomingMessage, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import type { LookupFunction } from "node:net";
import { pipeline, type Readable, type Transform } from "node:stream";
import * as zlib from "node:zlib";
import { ParlorError } from "../contract/errors.ts";
import type { Address } from "./addresses.ts";

/** Counted after decompression. Holds all but the largest specifications, and bounds what a page can cost. */
export const MAX_PAGE_BYTES = 5 * 1024 ** 2;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", zlib.createUnzip],
  ["x-gzip", zlib.createUnzip],
  ["deflate", zlib.createUnzip],
  ["br", zlib.createBrotliDecompress],
]);
const HEADERS = {
  accept: "text/markdown, text/html;q=0.9, */*;q=0.8",
  "accept-encoding": "gzip, br",
  "user-agent": "Mozilla/5.0 (compatible; Parlor)",
};

export interface Page {
  status: number;
  contentType: string;
  body: Buffer;
  cut: boolean;
}

/** One GET, to one of `addresses` and no other: the name is not looked up again, and no proxy or redirect is followed. */
export async function download(
  url: URL,
  addresses: Address[],
  signal: AbortSignal,
): Promise<Page | { location: string }> {
  const lookup: LookupFunction = (_name, _options, found) => process.nextTick(found, null, addresses);
  const options = { headers: HEADERS, agent: false, autoSelectFamily: true, lookup, signal };
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    (url.protocol === "https:" ? requestHttps : requestHttp)(url, options, resolve)
      .on("error", reject)
      .on("close", () => reject(new Error("the server closed the connection")))
      .end(),
  );
  try {
    const { statusCode: status = 0, headers } = response;
    if (REDIRECTS.has(status) && headers.location)
      return { location: Buffer.from(headers.location, "latin1").toString() };
    return { status, contentType: headers["content-type"] ?? "", ...(await readCapped(decompressed(response))) };
  } finally {
    response.destroy();
  }
}

function decompressed(response: IncomingMessage): Readable {
  const encoding = response.headers["content-encoding"]?.toLowerCase() || "identity";
  if (encoding === "identity") return response;
  const decompressor = DECOMPRESSORS.get(encoding);
  if (!decompressor) throw new ParlorError("refused", `The page is compressed with ${encoding}, which cannot be read.`);
  // A failure on either side reaches whoever reads the result.
  return pipeline(response, decompressor(), () => {});
}

async function readCapped(stream: Readable): Promise<Pick<Page, "body" | "cut">> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_PAGE_BYTES) break;
  }
  return { body: Buffer.concat(chunks, Math.min(bytes, MAX_PAGE_BYTES)), cut: bytes > MAX_PAGE_BYTES };
}
