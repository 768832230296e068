import { createReadStream } from "node:fs";
import { ParlorError } from "../contract/errors.ts";
import { MAX_MESSAGE_CHARS } from "../contract/limits.ts";
import { unreadable } from "./unreadable.ts";

/** Reads a message as it would have been typed: no BOM, no CRLF, no closing newline. An endless one is refused early. */
export async function readMessage(input: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of input) {
    text += decoder.decode(chunk, { stream: true });
    // At most half of it can be the CRs that go. The host holds the exact limit.
    if (text.length > 2 * MAX_MESSAGE_CHARS)
      throw new ParlorError(
        "refused",
        `A message holds at most ${MAX_MESSAGE_CHARS} characters. Put the text in a file and name the file instead.`,
      );
  }
  return (text + decoder.decode()).replaceAll("\r\n", "\n").replace(/\n$/, "");
}

export function readTextFile(file: string): Promise<string> {
  return readMessage(createReadStream(file)).catch(unreadable(file));
}

/** For an option that takes a file, or `-` for stdin. */
export function readFileOrStdin(file: string): Promise<string> {
  return file === "-" ? readMessage(process.stdin) : readTextFile(file);
}
