import { expect, test, vi } from "vitest";
import { limitBacklog, MAX_BACKLOG_CHARS } from "./backlog.ts";

const quarter = "x".repeat(MAX_BACKLOG_CHARS / 4);
const huge = quarter.repeat(8);

function client() {
  const unread = [];
  const cutOff = vi.fn();
  const send = limitBacklog((_, written) => unread.push(written), cutOff);
  return { send, cutOff, unread, read: () => unread.splice(0).map((written) => written()) };
}

test("a client that keeps reading is never cut off", () => {
  const { send, cutOff, read } = client();
  for (let round = 0; round < 20; round++) {
    send(quarter);
    read();
  }
  expect(cutOff).not.toHaveBeenCalled();
});

test("one reply past the limit goes through, and so do the events behind it", () => {
  const { send, cutOff, unread } = client();
  for (const message of ["event", huge, "event"]) send(message);
  expect(unread).toHaveLength(3);
  expect(cutOff).not.toHaveBeenCalled();
});

test("a client that stops reading is cut off, with no credit for a large reply that it once took", () => {
  const { send, cutOff, unread, read } = client();
  send(huge);
  read();
  for (let round = 0; round < 6; round++) send(quarter);
  expect(unread).toHaveLength(5);
  expect(cutOff).toHaveBeenCalledOnce();
});
