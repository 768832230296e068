/** One word to a POSIX shell, whatever it holds. */
export const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
