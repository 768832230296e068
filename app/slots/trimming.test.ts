import { expect, test } from "vitest";
import { bash, startRig } from "../../e2e/support/in-process.ts";
import { calling, scoopOf } from "../../e2e/support/scoops.ts";
import { putFiles } from "../../e2e/support/trees.ts";

const ROUNDS = 12;

test("a role that keeps 3 rounds is trimmed in batches, keeps its brief, and finds the rest in its transcript", async () => {
  const finished = Promise.withResolvers();
  const seen = [];
  const rig = await startRig({
    before: ({ user }) =>
      putFiles(user, { ".parlor/agents/brief.md": "---\ndescription: d\ntools: bash\nkeep_rounds: 3\n---\nBe brief." }),
    respond(request) {
      if (!scoopOf(request)) return { text: "Noted." };
      const round = seen.push(request);
      if (round <= ROUNDS) return { thinking: "Hm.", calls: [bash(`echo fact-$((${round} * 101))`), bash("true")] };
      if (round === ROUNDS + 1) return { calls: [calling("env_grep", { slot: "transcript", pattern: "fact-1\\d1$" })] };
      finished.resolve();
      return { text: "Done." };
    },
  });
  rig.model.script({
    calls: [calling("scoop_scoop", { name: "brief", role: "brief", prompt: "Count the walruses." })],
  });
  await rig.ask("Go.");
  await finished.promise;

  const replies = seen.map(({ messages }) => messages.filter(({ role }) => role === "assistant").length);
  expect(replies).toEqual([0, 1, 2, 3, 4, 5, 6, 3, 4, 5, 6, 3, 4, 5]);
  expect(seen.every(({ raw }) => raw.includes("Count the walruses."))).toBe(true);
  expect(seen[ROUNDS].raw.includes("fact-101\\n")).toBe(false);
  expect([seen[6], seen[7]].map(({ tools }) => tools.includes("env_grep"))).toEqual([false, true]);
  expect(seen.at(-1).messages.at(-1).text).toMatch(/^1 matching line.*\[#\d+ result\] fact-101$/s);
});
