import { createHash } from "node:crypto";

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 22);
}

/** Needs no state, so a conversation can outlive the server that signed its thinking. */
export function sign(issuer: string, content: string, binding = ""): string {
  return `${digest(JSON.stringify([issuer, content, binding]))}.${binding}`;
}

/** Returns what the signature is bound to, or undefined if it is forged, foreign or for other content. */
export function bindingOf(signature: string, issuer: string, content: string): string | undefined {
  const binding = signature.slice(signature.indexOf(".") + 1);
  return sign(issuer, content, binding) === signature ? binding : undefined;
}
