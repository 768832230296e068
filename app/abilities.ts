/** What differs between the desktop app and `parlor serve`. */
export interface HostAbilities {
  /** Absent, saved keys are protected by their file's mode alone. */
  keyCipher?: KeyCipher;
  pickFolder?(from: string | undefined): Promise<string | null>;
}

export interface KeyCipher {
  /** A sentence on how keys are really protected. */
  description: string;
  encrypt(key: string): Promise<Buffer>;
  decrypt(sealed: Buffer): Promise<string>;
}
