import type { Command } from "commander";
import { MAX_SEARCH_HITS, SEARCH_HITS } from "../../contract/limits.ts";
import { callHost } from "../connect.ts";
import { countUpTo, jsonOption, type Listing } from "../options.ts";
import { printJson, printTable, say } from "../output.ts";

const parseLimit = countUpTo(MAX_SEARCH_HITS, `It is a whole number from 1 to ${MAX_SEARCH_HITS}.`);

export function addSearch(program: Command): void {
  program
    .command("search")
    .description("find text in all conversations, archived ones included")
    .argument("<text...>", "just text; put -- before one that starts with a dash")
    .option("--limit <count>", "how many matches to list", parseLimit, SEARCH_HITS)
    .addOption(jsonOption())
    .action(async (words: string[], { limit, json }: Listing & { limit: number }) => {
      const { hits, more } = await callHost("search.find", { query: words.join(" "), limit });
      if (json) await printJson(hits.map((hit) => ({ ...hit, at: new Date(hit.at).toISOString() })));
      else if (hits.length === 0) await say("No matches.");
      else {
        const day = (at: number) => new Date(at).toLocaleDateString("sv");
        await printTable(hits.map(({ name, entry, at, excerpt }) => [name, `#${entry}`, day(at), excerpt]));
      }
      if (more) await say(`These are the first ${limit} matches. Add words, or raise --limit.`);
    });
}
