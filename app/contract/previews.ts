/** Paths that one call asks about. */
export const MAX_PATHS_ASKED = 200;

export interface FolderItem {
  name: string;
  isFolder: boolean;
}

export type PreviewContent =
  /** `cut`: it is only the file's beginning. */
  | { type: "text"; text: string; bytes: number; cut: boolean }
  | { type: "image"; mediaType: string; base64: string; bytes: number }
  | { type: "folder"; items: FolderItem[]; more: number }
  | { type: "binary"; bytes: number }
  | { type: "missing" };

/** `path` is whole, as it was asked for: a link is not followed in it. */
export type Preview = PreviewContent & { path: string; parent: string | null };
