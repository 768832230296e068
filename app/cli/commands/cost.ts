import type { Command } from "commander";
import { numberedName } from "../../contract/scoops.ts";
import { costInWords, unpricedInWords } from "../../contract/usage.ts";
import { callHost } from "../connect.ts";
import { jsonOption, type Listing } from "../options.ts";
import { printJson, printTable, say } from "../output.ts";

export function addCost(program: Command): void {
  program
    .command("cost")
    .description("show what each live agent has spent")
    .option("--all", "archived and dropped agents too")
    .addOption(jsonOption())
    .action(show);
}

async function show({ all, json }: Listing & { all?: true }): Promise<void> {
  const report = await callHost("usage.cost", { all });
  if (json) return printJson(report);
  const { agents, totalUsd, unpriced } = report;
  const total = (count: "assumedUsd" | "requests" | "inputTokens" | "outputTokens") =>
    agents.reduce((sum, agent) => sum + agent[count], 0);
  const figures = (...counts: number[]) => counts.map((count) => count.toLocaleString("en"));
  await printTable([
    ["AGENT", "SOURCE", "REQUESTS", "INPUT", "OUTPUT", "COST"],
    ...agents.map((agent) => [
      numberedName(agent),
      agent.state === "live" ? agent.source : `${agent.source} (${agent.state})`,
      ...figures(agent.requests, agent.inputTokens, agent.outputTokens),
      costInWords({ ...agent, usd: agent.pricedUsd }),
    ]),
    [
      ...["Total", ""],
      ...figures(total("requests"), total("inputTokens"), total("outputTokens")),
      costInWords({ usd: totalUsd ?? 0, assumedUsd: total("assumedUsd"), requests: total("requests"), unpriced }),
    ],
  ]);
  if (unpriced > 0)
    await say(
      `${unpricedInWords({ unpriced, assumedUsd: total("assumedUsd") })} Set a price in Settings, under Budgets.`,
    );
}
