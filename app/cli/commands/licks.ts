import type { Command } from "commander";
import type { ListedTrigger } from "../../contract/licks.ts";
import { revealedLine } from "../../contract/visible.ts";
import { callHost } from "../connect.ts";
import { countUpTo, jsonOption, type Listing } from "../options.ts";
import { localTime, print, printJson, printTable, say } from "../output.ts";

const parseLimit = countUpTo(10_000, "Give a number from 1 to 10000.");

const NAME = "its name; cron:NAME, fswatch:NAME or webhook:NAME if two share it";

export function addLicks(program: Command): void {
  const licks = program
    .command("licks")
    .description("list, fire or pause schedules, watches and webhooks, and read their log")
    .usage("[--json] | <command>");
  licks
    .command("list", { isDefault: true })
    .description("list them, and the commands running in the background")
    .addOption(jsonOption())
    .action(list);

  licks
    .command("log")
    .description("show events and what became of them, newest last")
    .option("-n, --limit <number>", "how many", parseLimit, 100)
    .addOption(jsonOption())
    .action(log);

  licks
    .command("fire")
    .description("fire one now, and print the lick's id")
    .argument("<name>", NAME)
    .action(async (name: string) => print((await callHost("licks.fire", { name })).id));

  licks
    .command("replay")
    .description("deliver a logged event again, and print the new lick's id")
    .argument("<id>", "from `parlor licks log`")
    .action(async (id: string) => print((await callHost("licks.replay", { id })).id));

  licks
    .command("pause")
    .description("pause one")
    .argument("<name>", NAME)
    .action(async (name: string) => {
      await callHost("licks.pause", { name });
      await say(`${name} is paused.`);
    });

  licks
    .command("end")
    .description("end a background command")
    .argument("<job>", "from `parlor licks`")
    .action(async (id: string) => {
      await callHost("licks.endCommand", { id });
      await say(`${id} has ended.`);
    });

  licks
    .command("resume")
    .description("resume one, or all that `parlor stop --all` paused")
    .argument("[name]", NAME)
    .action(async (name: string | undefined) => {
      const { resumed } = await callHost("licks.resume", { name });
      await say(resumed.length > 0 ? `Resumed ${resumed.join(", ")}.` : "`parlor stop --all` had paused none.");
    });
}

async function list({ json }: Listing): Promise<void> {
  const listed = await callHost("licks.list", {});
  if (json) return printJson(listed);
  const row = (kind: string, { name, target, paused }: ListedTrigger, detail: string) =>
    [kind, name, target, paused === "unapproved" ? "needs a yes" : paused ? "paused" : "on", detail].map(revealedLine);
  const rows = [
    ...listed.cron.map((job) =>
      row("cron", job, job.next ? `${job.schedule}, next ${localTime(job.next)}` : job.schedule),
    ),
    ...listed.watches.map((watch) => row("fswatch", watch, `${watch.glob} in ${watch.path}`)),
    ...listed.webhooks.map((hook) => row("webhook", hook, hook.url ?? "not listening")),
    ...listed.commands.map(({ id, agent, command }) => [
      "bash",
      id,
      agent,
      "running",
      revealedLine(command.slice(0, 200)),
    ]),
  ];
  if (rows.length > 0) await printTable([["KIND", "NAME", "TARGET", "STATE", "DETAIL"], ...rows]);
  else await say("No schedule, watch or webhook is set up.");
  for (const problem of listed.problems) await say(revealedLine(problem));
}

async function log({ json, limit }: Listing & { limit: number }): Promise<void> {
  const events = (await callHost("licks.log", { limit })).reverse();
  if (json) return printJson(events.map((event) => ({ ...event, at: new Date(event.at).toISOString() })));
  if (events.length === 0) return say("No event has arrived yet.");
  await printTable([
    ["ID", "TIME", "SOURCE", "AGENT", "COUNT", "FATE", ""],
    ...events.map(({ id, at, channel, source, agent, count, fate, note }) =>
      [id, localTime(at), `${channel}:${source}`, agent ?? "", String(count), fate, note ?? ""].map(revealedLine),
    ),
  ]);
}
