import type { ServerResponse } from "node:http";
import { STATUS_CODES } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import type { WireApi } from "../../app/contract/choices.ts";
import type { Stream } from "./streams/stream.ts";
import type { ErrorStep, ReplyStep } from "./types.ts";

const ANTHROPIC_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};
const OPENAI_CODES: Record<number, string> = {
  401: "invalid_api_key",
  404: "model_not_found",
  429: "rate_limit_exceeded",
};

export function sendJson(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, api: WireApi, { status, headers, ...error }: ErrorStep): void {
  const message = error.message ?? STATUS_CODES[status] ?? "Overloaded";
  if (api === "anthropic") {
    const type = error.type ?? ANTHROPIC_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error");
    const details = error.code ? { error_code: error.code } : undefined;
    sendJson(response, status, { type: "error", error: { type, message, details } }, headers);
  } else {
    const type = error.type ?? (status < 500 ? "invalid_request_error" : "server_error");
    const code = error.code ?? OPENAI_CODES[status] ?? null;
    sendJson(response, status, { error: { message, type, code, param: null } }, headers);
  }
}

export async function sendStream(response: ServerResponse, stream: Stream, step: ReplyStep, closed: Promise<void>) {
  const write = async (events: string[]) => {
    for (const text of step.chunkMs ? events : [events.join("")]) {
      if (response.destroyed) return;
      await Promise.race([new Promise((written) => response.write(text, written)), closed]);
      if (step.chunkMs) await pause(step.chunkMs);
    }
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  await write(stream.opening);
  await Promise.race([step.hold, closed]);
  if (step.cut === "reset") return void response.destroy();
  if (step.cut === "error-event") await write([stream.failure]);
  if (!step.cut) await write(stream.ending);
  response.end();
}
