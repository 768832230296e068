/** Room for a screenful of images on a slow link, against the memory that a client which stopped reading can hold. */
export const MAX_BACKLOG_CHARS = 64 * 1024 * 1024;

/**
 * Wraps a socket's write so that a client which falls behind is cut off rather than queued for.
 * The largest waiting message does not count, so one reply of any size goes through, with the events behind it.
 */
export function limitBacklog(write: (json: string, written: () => void) => void, cutOff: () => void) {
  let waitingChars = 0;
  let largestChars = 0;
  return (json: string): void => {
    const chars = json.length;
    largestChars = Math.max(Math.min(largestChars, waitingChars), chars);
    waitingChars += chars;
    if (waitingChars - largestChars > MAX_BACKLOG_CHARS) cutOff();
    else
      write(json, () => {
        waitingChars -= chars;
      });
  };
}
