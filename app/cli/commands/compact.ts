import type { Command } from "commander";
import { connectToHost, ifHostDies } from "../connect.ts";
import { type Target, toOption } from "../options.ts";
import { print } from "../output.ts";

export function addCompact(program: Command): void {
  program
    .command("compact")
    .description("replace the earlier conversation with a summary, in the model's view only")
    .addOption(toOption())
    .action(async ({ to }: Target) => {
      const host = await connectToHost();
      const { outcome, ...tokens } = await host
        .call("context.compact", { to })
        .catch(ifHostDies("Parlor went away before it finished. Start it again, and the compaction resumes."));
      const [before, after] = [tokens.tokensBefore, tokens.tokensAfter].map((count) => count.toLocaleString("en"));
      const sentences = {
        compacted: `Compacted from about ${before} tokens to about ${after}.`,
        waiting: "The summary is ready, and takes effect at the agent's next request.",
        "too-short": "This conversation is too short for a summary to make it smaller.",
      };
      await print(sentences[outcome]);
    });
}
