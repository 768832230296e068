// The `agent` and `subagent` commands. Their time to start counts, so they load no schema, store or engine.
import { agentProgram } from "../app/cli/agent/program.ts";
import { runProgram } from "../app/cli/run-program.ts";

export function run(name: string): void {
  void runProgram(agentProgram(name), process.argv.slice(2)).then((code) => process.exit(code));
}
