/** In the packaged app, programs and threads start only from the real files that sit beside its archive. */
export function unpacked(path: string): string {
  return path.replace(/\bapp\.asar(?=[\\/])/, "app.asar.unpacked");
}
