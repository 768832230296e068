import type { Command } from "commander";
import { ParlorError } from "../../contract/errors.ts";
import { dollars } from "../../contract/usage.ts";
import { callHost } from "../connect.ts";
import { jsonOption, type Listing } from "../options.ts";
import { printJson, printTable, say } from "../output.ts";

export function addModels(program: Command): void {
  program
    .command("models")
    .description("list what the configured providers offer")
    .addOption(jsonOption())
    .action(list);
}

async function list({ json }: Listing): Promise<void> {
  const { models, problems } = await callHost("usage.models", {});
  const unasked = problems.map(({ provider, message }) => `${provider}: ${message}`).join("\n");
  // One provider that is down does not spoil the others' list. With nothing to show, it is the answer.
  if (unasked && models.length === 0) throw new ParlorError("refused", unasked);
  if (unasked) await say(unasked);

  if (json) return printJson(models);
  if (models.length === 0) return say("There are no models yet. Add a provider in Settings or in settings.json.");
  await printTable([
    ["MODEL", "CONTEXT", "PER MILLION IN / OUT", "ABILITIES", "TOKENS/S", "NAME"],
    ...models.map(({ id, contextWindow, usdPerMillion: price, vision, thinking, tokensPerSecond, name }) => [
      id,
      String(contextWindow ?? "unknown"),
      price ? `${dollars(price.input)} / ${dollars(price.output)}` : "unknown",
      [vision && "vision", thinking && "thinking"].filter(Boolean).join(", ") || "-",
      String(tokensPerSecond ?? "-"),
      name,
    ]),
  ]);
}
