import { expect, test } from "vitest";
import { readPatch } from "./patch.ts";

test("each line is numbered in the files it belongs to, whatever its text looks like", () => {
  const patch =
    "@@ -3,2 +3,2 @@\n same\r\n--- a comment\n\\ No newline at end of file\n+++i\n@@ -0,0 +9 @@\n+@@ -1 +1 @@\n";
  expect(readPatch(patch)).toEqual([
    [
      { sign: " ", text: "same", before: 3, after: 3 },
      { sign: "-", text: "-- a comment", before: 4, after: null },
      { sign: "+", text: "++i", before: null, after: 4 },
    ],
    [{ sign: "+", text: "@@ -1 +1 @@", before: null, after: 9 }],
  ]);
});
