// The index's tokens. A text is known by its runs of one, two and three characters, so that any part of it can be
// found in any script, spaced or not. Runs are hashed, which bounds the dictionary; a collision only adds a candidate.

/** More buckets make fewer false candidates and a larger dictionary. */
const BUCKET_BITS = 17;
/** From here on, scripts have so many characters that two tell enough, and a third would only cost space. */
const FIRST_IDEOGRAPH = 0x2e80;
/** A long query is narrowed well enough by this many of its runs. */
const MAX_QUERY_GRAMS = 32;

const mix = (hash: number, code: number) => Math.imul((hash ^ (hash >>> 15)) + code, 0x9e3779b1);
const bucketOf = (hash: number) => hash >>> (32 - BUCKET_BITS);

/** Visits the runs that start at each place, shortest first. `longest` is the most telling one there. */
function eachGram(folded: string, visit: (bucket: number, longest: boolean) => void): void {
  const text = folded.replace(/\s{2,}|[^\S ]/g, " ");
  for (let start = 0; start < text.length; start++) {
    const full = text.charCodeAt(start) < FIRST_IDEOGRAPH ? 3 : 2;
    const length = Math.min(full, text.length - start);
    for (let offset = 0, hash = 1; offset < length; offset++) {
      hash = mix(hash, text.charCodeAt(start + offset));
      visit(bucketOf(hash), offset === length - 1 && (length === full || start === 0));
    }
  }
}

/** The index's tokenizer ignores letter case, which leaves five bits to a character. */
const DIGITS = Buffer.from("0123456789abcdefghijklmnopqrstuv");
const TOKEN_CHARS = Math.ceil(BUCKET_BITS / 5);

/** A word for each bucket. Writing bytes is several times quicker than joining numbers. */
function spell(buckets: number[]): string {
  const bytes = Buffer.allocUnsafe(buckets.length * (TOKEN_CHARS + 1)).fill(" ");
  let at = 0;
  for (const bucket of buckets) {
    for (let place = TOKEN_CHARS - 1; place >= 0; place--) bytes[at++] = DIGITS[(bucket >> (5 * place)) & 31] ?? 0;
    at++;
  }
  return bytes.toString("latin1");
}

const seen = new Uint8Array(2 ** BUCKET_BITS);

/** What is indexed for a folded text. */
export function gramsOf(folded: string): string {
  const buckets: number[] = [];
  eachGram(folded, (bucket) => {
    if (!seen[bucket]) buckets.push(bucket);
    seen[bucket] = 1;
  });
  for (const bucket of buckets) seen[bucket] = 0;
  return spell(buckets);
}

/** An FTS5 query for the texts that may hold all these folded parts. It is made of hashes, so it is always well formed. */
export function queryFor(parts: string[]): string {
  const buckets = new Set<number>();
  for (const part of parts) eachGram(part, (bucket, longest) => longest && buckets.add(bucket));
  const stride = Math.ceil(buckets.size / MAX_QUERY_GRAMS);
  return spell([...buckets].filter((_, index) => index % stride === 0));
}
