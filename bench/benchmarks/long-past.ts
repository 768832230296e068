import { locateHome } from "../../app/home.ts";
import { writeHistory } from "../../e2e/support/long-history.ts";
import { sourceCuts } from "../content.ts";
import { calling, openScriptedHost } from "../scripted-host.ts";
import { atBothSizes } from "../stage.ts";
import { kill } from "../workspace.ts";

const ENTRIES_PER_TURN = 19;

export const longPast = atBothSizes({
  title: "1,000 and 100,000 entries",
  usual: 1_000,
  large: 100_000,

  async prepare(workspace, entries, api) {
    using host = await openScriptedHost(api, workspace);
    await kill(host.child);
    writeHistory({ database: locateHome(workspace.env).database, entries, resultOf: sourceCuts() });
  },

  async *play({ call, command, model, page, press, click, turn }, entries) {
    const lastAnswer = `Answer ${Math.ceil(entries / ENTRIES_PER_TURN)}`;
    yield ["a turn", () => turn([])];

    await press("ControlOrMeta+f", ["[role=dialog]", ""]);
    await page.keyboard.insertText("Question ");
    yield ["the first search, which indexes them all", () => press("1", ["[role=option]", "Question 1"])];
    yield ["going to a match", () => press("Enter", ["[role=log] article", "Question 1"])];

    yield ["`recall` by words", () => turn([calling("recall", { query: "Answer 17" })])];
    model.demandInLastRequest("Answer 17", 2);
    yield ["`parlor export`", () => command(["export"], lastAnswer)];
    yield ["`parlor rewind`", () => command(["rewind"], "Rewound")];

    const { entries: newest } = await call("chat.open", { to: "cone" });
    const entry = newest.findLast(({ kind }) => kind === "user")?.id ?? 0;
    yield ["branching", () => call("rewind.branch", { to: "cone", entry, name: "Branch" })];
    yield ["`parlor new`", () => command(["new", "--to", "cone"], "Archived as")];
    yield ["switching to the branch", () => click("nav button:has-text('Branch')", ["[role=log] article", "Done."])];

    yield ["deleting the past conversation, which the branch inherits", () => call("cones.delete", { to: "cone-3" })];
    yield ["deleting the branch", () => call("cones.delete", { to: "Branch" })];
  },
});
