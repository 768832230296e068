// Paths here are the host's, which may be another machine with either kind of slash.

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** The rest of `path` after `folder`, or null when it lies elsewhere. */
export function inside(folder: string, path: string): string | null {
  return path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length)) ? path.slice(folder.length + 1) : null;
}

export function withTilde(path: string, userHome: string): string {
  return path === userHome || inside(userHome, path) !== null ? `~${path.slice(userHome.length)}` : path;
}
