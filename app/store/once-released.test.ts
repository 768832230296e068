import { expect, onTestFinished, test, vi } from "vitest";
import { onceReleased } from "./once-released.ts";

vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));

function failing(platform, code, times) {
  const system = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  onTestFinished(() => system.mockRestore());
  return vi.fn(() => {
    if (times-- > 0) throw Object.assign(new Error(code), { code });
    return "renamed";
  });
}

test("on Windows a rename waits for a file that is briefly held", async () => {
  expect(await onceReleased(failing("win32", "EPERM", 3))).toBe("renamed");
});

test.each([
  ["win32", "EBUSY", 6],
  ["win32", "ENOENT", 1],
  ["linux", "EPERM", 1],
])("on %s a lasting %s is thrown after %d tries", async (platform, code, tries) => {
  const rename = failing(platform, code, Infinity);
  await expect(onceReleased(rename)).rejects.toThrow(code);
  expect(rename).toHaveBeenCalledTimes(tries);
});
