import { expect, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { writeHistory } from "../../e2e/support/long-history.ts";
import { exchange } from "../../e2e/support/recalling.ts";
import { exportParts } from "../contract/export.ts";

test("a long conversation is exported in bounded parts that join up, followed by its scoops", async () => {
  const rig = await startRig();
  await rig.restart(() =>
    writeHistory({
      database: rig.home.database,
      entries: 1,
      roundsPerTurn: 600,
      resultOf: (round) => `Result ${round}`,
    }),
  );
  for (const name of ["One", "Two"])
    await exchange(rig, `For ${name}`, "-", (await rig.call("scoops.spawn", { name })).id);
  await rig.call("scoops.spawn", { name: "Unused" });

  const parts = await Array.fromAsync(exportParts(rig.call, undefined, "json"));
  expect(parts.length).toBeGreaterThan(5);
  const { entries, scoops } = JSON.parse(parts.join(""));
  expect(entries.filter(({ kind }) => kind === "result").map(({ text }) => text)).toEqual(
    Array.from({ length: 600 }, (_, round) => `Result ${round}`),
  );
  expect(scoops.map(({ agent, entries }) => [agent.name, entries[0]?.text])).toEqual([
    ["One", "For One"],
    ["Two", "For Two"],
    ["Unused", undefined],
  ]);

  const markdown = (await Array.fromAsync(exportParts(rig.call, undefined, "markdown"))).join("");
  expect(markdown.match(/^(# .*|## Cone)$/gm)).toEqual([
    "# Cone",
    "## Cone",
    "# Scoop: One",
    "# Scoop: Two",
    "# Scoop: Unused",
  ]);
  expect(markdown.match(/Result: read/g)).toHaveLength(600);
});

test("Markdown says where another model takes over", async () => {
  const rig = await startRig();
  await rig.ask("One");
  await rig.call("agent.configure", { model: "openai/gpt-6.2-sol" });
  for (const text of ["Two", "Three"]) await rig.ask(text);
  const { text } = await rig.call("chat.export", { format: "markdown" });
  expect(text.match(/^(One|Two|Three|_Now .*)$/gm)).toEqual(["One", "Two", "_Now openai/gpt-6.2-sol._", "Three"]);
});
