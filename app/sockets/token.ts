import { hash, randomBytes, timingSafeEqual } from "node:crypto";

const TOKEN_BYTES = 24;

export function newToken(): string {
  return randomBytes(TOKEN_BYTES).toString("hex");
}

/** Takes the same time however much of the token is right. */
export function isToken(presented: string, token: string): boolean {
  return timingSafeEqual(hash("sha256", presented, "buffer"), hash("sha256", token, "buffer"));
}
