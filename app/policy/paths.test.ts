import { expect, test } from "vitest";
import { withoutDataVolume } from "./paths.ts";

test.each([
  ["/System/Volumes/Data/Users/a/.ssh/key", "/Users/a/.ssh/key"],
  ["/System/Volumes/Data/Library", "/Library"],
  ["/System/Volumes/Data/Users-old/a", "/System/Volumes/Data/Users-old/a"],
  ["/Users/a/System/Volumes/Data/Users", "/Users/a/System/Volumes/Data/Users"],
])("on macOS the rules judge %s as %s", (path, usual) => {
  expect(withoutDataVolume(path)).toBe(usual);
});
