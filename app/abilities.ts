/** What differs between the desktop app and `parlor serve`. */
export interface HostAbilities {
  /** Absent, saved keys are protected by their file's mode alone. */
  keyCipher?: KeyCipher;
  pickFolder?(from: string | undefined): Promise<string | null>;
  /** Absent, the page offers a link instead. */
  openInBrowser?(url: string): Promise<void>;
  /** Shows a system notification, and returns the function that withdraws it. In a browser, the page does this. */
  notify?(notice: Notice): () => void;
}

export interface Notice {
  title: string;
  body: string;
  /** Then a window that has the focus already shows what it is about. */
  inActiveCone: boolean;
  /** Selects its cone. */
  open(): void;
}

export interface KeyCipher {
  /** A sentence on how keys are really protected. */
  description: string;
  encrypt(key: string): Promise<Buffer>;
  decrypt(sealed: Buffer): Promise<string>;
}
