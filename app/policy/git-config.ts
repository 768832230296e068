/** Settings that only describe a repository or its user. Any other may name a program, now or in a later git. */
const HARMLESS = new RegExp(
  `^(${[
    "core.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol)",
    "core.(worktree|sparsecheckout|sparsecheckoutcone)",
    "user.(name|email)",
    "remote.(url|pushurl|fetch|mirror|tagopt|promisor|partialclonefilter)",
    "branch.(remote|merge|rebase|description|vscode-merge-base)",
    "submodule.(url|active)",
    "extensions.(objectformat|refstorage)",
    "(init.defaultbranch|pull.rebase|pull.ff|push.default|commit.gpgsign|gc.auto|lfs.repositoryformatversion)",
  ].join("|")})$`.replaceAll(".", "\\."),
);

const HEADER = /^\s*\[([\w-]+)(?:\.[\w.-]*|\s+"(?:[^"\\]|\\.)*")?\]/;
const ASSIGNMENT = /^([\w-]+)\s*(?:=\s*(.*))?$/s;
const BEFORE_COMMENT = /^(?:"(?:[^"\\]|\\.)*"?|\\.|[^#;"\\])*/s;

export interface GitSetting {
  /** `section.key` in lower case, without the subsection; `unreadable` for a line that is no setting. */
  name: string;
  value: string;
}

/** Reads a config without running git on it. Lines are never joined, so that none can hide inside another. */
export function parseGitConfig(text: string): GitSetting[] {
  const settings: GitSetting[] = [];
  let section = "";
  for (let line of text.split("\n")) {
    for (let header = HEADER.exec(line); header; header = HEADER.exec(line)) {
      section = header[1] ?? "";
      line = line.slice(header[0].length);
    }
    line = line.trim();
    if (line === "" || /^[#;]/.test(line)) continue;
    const [, key, written = line] = ASSIGNMENT.exec(line) ?? [];
    const value = (BEFORE_COMMENT.exec(written)?.[0] ?? "").trim().replace(/\\(.)|"/g, "$1");
    // A line that goes on in the next could make that one look like a header.
    settings.push({ name: key && !line.endsWith("\\") ? `${section}.${key}`.toLowerCase() : "unreadable", value });
  }
  return settings;
}

export function mayRunCommands({ name, value }: GitSetting): boolean {
  // An address such as `ext::sh -c …` names a helper program.
  return !HARMLESS.test(name) || (name.endsWith("url") && /^[\w+.-]+::/.test(value));
}
