/** What the user has said about a folder's own `.pi/` and `.agents/`. */
export interface FolderTrust {
  /** The real path, with links resolved. */
  folder: string;
  trusted: boolean;
}

export interface ProjectFolders extends FolderTrust {
  /** Those of the two that it has. */
  found: string[];
}
