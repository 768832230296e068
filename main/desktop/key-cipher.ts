import { safeStorage } from "electron";
import type { KeyCipher } from "../../app/abilities.ts";
import { ParlorError } from "../../app/contract/errors.ts";

/** On Linux, Chromium starts a ciphertext with this when it found no keyring and used its built-in password. */
const NO_KEYRING_TAG = "v10";

export async function keyCipher(): Promise<KeyCipher> {
  return {
    description: await describeProtection(),
    encrypt,
    decrypt: async (sealed) => (await safeStorage.decryptStringAsync(sealed)).result,
  };
}

async function encrypt(key: string): Promise<Buffer> {
  if (!(await safeStorage.isAsyncEncryptionAvailable()))
    throw new ParlorError(
      "refused",
      "The system's key storage is locked or missing. Unlock it and restart Parlor, or give the key in an environment variable.",
    );
  return safeStorage.encryptStringAsync(key);
}

async function describeProtection(): Promise<string> {
  if (process.platform === "darwin") return "Saved keys are encrypted with a secret in your macOS Keychain.";
  if (process.platform === "win32") return "Saved keys are encrypted for your Windows account.";
  // Linux reports encryption as available with no keyring behind it. Only a ciphertext tells.
  const probe = await encrypt("probe").catch(() => null);
  if (!probe) return "The system's key storage is locked or missing, so keys cannot be saved.";
  return probe.toString().startsWith(NO_KEYRING_TAG)
    ? "No system keyring was found, so saved keys are protected only by a file that other users cannot read."
    : "Saved keys are encrypted with a secret in your system keyring.";
}
