import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bash, openRig } from "../../e2e/support/in-process.ts";
import { writes } from "../../e2e/support/rewinding.ts";
import { calling, scoopOf } from "../../e2e/support/scoops.ts";
import { putFiles, treeOf } from "../../e2e/support/trees.ts";

// Few names, so that changes collide: each can be a file, a link or a folder in turn.
const NAMES = ["a", "A", "b", "a/a", "a/b", "b/a", "b/a/c"];
const START = { "a/a": "1\n", "a/b": "2\n", A: "3\n", "own/a": "4\n" };
const HIRE = [
  calling("scoop_scoop", { name: "hand", role: "worker" }),
  calling("scoop_mute", { scoop_names: ["hand"] }),
];
const FEED = calling("feed_scoop", { scoop_name: "hand", prompt: "Work" });

function commandOn(names: string[]) {
  const name = fc.constantFrom(...names);
  const text = fc.stringMatching(/^[a-z]{2}$/);
  // Nothing follows a link, so that a command changes only the names that it is given.
  const file = (path) => `[ "$(realpath -m ${path})" = "$PWD/${path}" ]`;
  return fc.oneof(
    fc
      .tuple(name, text)
      .map(([path, text]) => `${file(path)} && mkdir -p $(dirname ${path}) && echo ${text} > ${path}`),
    fc.tuple(name, text).map(([path, text]) => `${file(path)} && printf '${text}\\0\\377' >> ${path}`),
    name.map((path) => `rm -rf ${path}`),
    name.map((path) => `mkdir -p ${path}`),
    fc.tuple(name, name).map(([from, to]) => `mv -f ${from} ${to}`),
    fc.tuple(name, text).map(([path, target]) => `rm -rf ${path}; ln -s nowhere/${target} ${path}`),
    fc.tuple(name, fc.constantFrom(700, 755, 751)).map(([path, mode]) => `${file(path)} && chmod ${mode} ${path}`),
  );
}

function turnsWith(userNames: string[]) {
  const call = fc.oneof(
    fc.array(commandOn(NAMES), { minLength: 1, maxLength: 3 }).map((commands) => bash(commands.join("; "))),
    fc.tuple(fc.constantFrom(...NAMES), fc.stringMatching(/^[a-z]{2}$/)).map(([path, text]) => writes(path, text)),
  );
  const round = fc.record({ user: fc.option(commandOn(userNames), { freq: 2 }), call, byScoop: fc.boolean() });
  return fc.array(fc.array(round, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 });
}

/** Plays the turns, with the user's edits made while the model thinks, then rewinds them all and undoes that. */
async function play(turns) {
  const [coneSteps, scoopSteps] = [[], []];
  const rig = await openRig({
    before: ({ folder }) => putFiles(folder, START),
    respond(request) {
      const step = (scoopOf(request) ? scoopSteps : coneSteps).shift();
      return typeof step === "function" ? step(request) : step;
    },
  });
  const agents = async () => (await rig.call("host.open", {})).agents;
  let hasScoop = false;
  /** The cone thinks until its scoop is done. The mute keeps the reports from beginning turns of their own. */
  function delegation() {
    const calls = hasScoop ? [FEED] : [...HIRE, FEED];
    hasScoop = true;
    const idle = async () => {
      for (rig.events.length = 0; (await agents()).some(({ scoop, status }) => scoop && status === "working"); ) {
        await rig.event(({ type }) => type === "agent");
      }
      return { calls: [calling("list_scoops")] };
    };
    return [{ calls }, idle];
  }
  const tree = () => treeOf(rig.folder);
  /** What the user last left at each path that they changed. */
  const theirs = new Map();
  const edit = (command) => {
    const before = tree();
    execFileSync("bash", ["-c", `${command}; true`], { cwd: rig.folder, stdio: "ignore" });
    const after = tree();
    for (const path of Object.keys({ ...before, ...after }))
      if (before[path] !== after[path]) theirs.set(path, after[path]);
  };
  try {
    const start = tree();
    for (const rounds of turns) {
      for (const { user, call, byScoop } of rounds) {
        const step = () => {
          if (user) edit(user);
          return { calls: [call] };
        };
        if (byScoop) scoopSteps.push(step, { text: "Did it." });
        coneSteps.push(...(byScoop ? delegation() : [step]));
      }
      coneSteps.push({ text: "Done." });
      await rig.ask("Work");
    }
    const worked = tree();
    const [entries, team] = [await rig.entries(), await agents()];
    await rig.call("rewind.apply", { turns: turns.length });
    const rewound = tree();
    expect(await agents()).toHaveLength(1);
    expect((await rig.call("rewind.undo", {})).left).toEqual([]);
    expect(tree()).toEqual(worked);
    expect(await agents()).toEqual(team);
    expect((await rig.entries()).slice(0, -1)).toEqual(entries);
    return { start, worked, rewound, theirs };
  } finally {
    await rig.dispose();
  }
}

const RUNS = { seed: 6, numRuns: Number(process.env.PARLOR_PROPERTY_RUNS ?? 20) };

test("a rewind gives back the very same tree, with the user's edits elsewhere, and Undo is its inverse", async () => {
  const property = fc.asyncProperty(turnsWith(["own/a", "own/b", "own/b/c"]), async (turns) => {
    const { start, rewound, theirs } = await play(turns);
    expect(rewound).toEqual({ ...start, ...Object.fromEntries(theirs) });
  });
  await fc.assert(property, RUNS);
}, 120_000);

test("where both work on the same names, no rewind takes away what the user left there", async () => {
  const property = fc.asyncProperty(turnsWith(NAMES), async (turns) => {
    const { worked, rewound, theirs } = await play(turns);
    // Either their version is back, or the path is left exactly as it was found.
    for (const [path, version] of theirs) expect([version, worked[path]]).toContain(rewound[path]);
  });
  await fc.assert(property, RUNS);
}, 120_000);
