import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

export const runProgram = promisify(execFile);

/** By its whole path, because Windows looks for a bare name in the working folder first. */
export function runWindowsProgram(inSystem32: string, args: string[]) {
  return runProgram(join(process.env.SystemRoot ?? "C:\\Windows", "System32", inSystem32), args, { windowsHide: true });
}
