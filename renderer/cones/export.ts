import type { Agent } from "../../app/contract/agents.ts";
import { type ExportFormat, exportParts } from "../../app/contract/export.ts";
import { call } from "../host/connection.ts";

/** A browser needs the address until it has begun to save, and does not say when that is. */
const KEEP_ADDRESS_MS = 60_000;

export async function saveExport({ id, name }: Agent, format: ExportFormat): Promise<void> {
  const parts: Blob[] = [];
  for await (const text of exportParts(call, id, format)) parts.push(new Blob([text]));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: format === "json" ? "application/json" : "text/markdown" }));
  link.download = `${name}.${format === "json" ? "json" : "md"}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_ADDRESS_MS);
}
