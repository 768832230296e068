import { createCipheriv, createDecipheriv } from "node:crypto";
import type { SafeStorage } from "electron";
import { afterReady, strict } from "./rules.ts";

/** As on Linux: the first bytes say whether a keyring's secret was used, or the built-in password. */
const TAG = process.env.STAND_IN_KEYRING === "none" ? "v10" : "v11";
const CIPHER = ["aes-128-cbc", Buffer.alloc(16, TAG), Buffer.alloc(16)] as const;

/** Only the asynchronous calls: the others block, and are deprecated. */
export const safeStorage = strict("safeStorage", {
  async isAsyncEncryptionAvailable() {
    afterReady("safeStorage");
    return true;
  },
  async encryptStringAsync(text) {
    afterReady("safeStorage");
    const cipher = createCipheriv(...CIPHER);
    return Buffer.concat([Buffer.from(TAG), cipher.update(text), cipher.final()]);
  },
  async decryptStringAsync(sealed) {
    afterReady("safeStorage");
    const cipher = createDecipheriv(...CIPHER);
    const result = Buffer.concat([cipher.update(sealed.subarray(TAG.length)), cipher.final()]).toString();
    return { result, shouldReEncrypt: false };
  },
} satisfies Partial<SafeStorage>);
