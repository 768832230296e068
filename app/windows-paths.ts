import { win32 } from "node:path";

/** In every folder and with any extension, Windows takes these for devices. */
export const isDeviceName = (name: string) => /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name);

/** Git Bash prints `C:\Users` as `/c/Users`, and a model hands that on to the file tools. */
export const fromGitBash = (path: string) =>
  path.replace(/^\/([a-z])(?:\/|$)/i, (_, drive) => `${drive.toUpperCase()}:/`);

/**
 * Why an absolute path is not safe to use on Windows, as the end of a sentence.
 * `known` are folders that the user chose, whose network shares may be used.
 */
export function windowsObjection(path: string, purpose: "read" | "write", known: string[]): string | undefined {
  const rootOf = (path: string) => win32.parse(path).root.toLowerCase();
  // A mere look at a share sends the user's sign-in there, and `\\localhost\C$` is every secret by another name.
  if (path.startsWith("\\\\") && !known.some((folder) => rootOf(folder) === rootOf(path)))
    return "it is a network share or a device. Use a path with a drive letter";
  // Node would make such a file, but other programs would see another name, a device or a hidden stream.
  const names = purpose === "write" ? path.slice(rootOf(path).length).split("\\") : [];
  const odd = names.find((name) => isDeviceName(name) || /[<>:"|?*]|[. ]$/.test(name));
  return odd && `Windows does not allow the name "${odd}". Use another`;
}
