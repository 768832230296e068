import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openTerminal } from "../../e2e/support/terminal.ts";
import { makeTree, megabyteOfLog } from "../content.ts";
import { bash, calling } from "../scripted-host.ts";
import { atBothSizes } from "../stage.ts";

const MB = 1024 ** 2;
const CHANGED_FILES = 1_000;

function writeLog(path: string, bytes: number): void {
  writeFileSync(path, "");
  for (let index = 0; index < bytes / MB; index++)
    appendFileSync(path, megabyteOfLog(index).slice(0, bytes - index * MB));
}

export const heavyFiles = atBothSizes({
  title: "Small and large files",
  usual: 0.01,
  large: 1,

  async *play({ click, model, page, press, turn, workspace: { folder, user } }, share) {
    const write = (path: string, megabytes: number) => writeLog(path, Math.round(megabytes * share * 16_384) * 64);
    const path = join(folder, "big.log");
    write(path, 15);
    appendFileSync(path, "The last line.\n");
    yield ["`read` of 150 KB and 15 MB", () => turn([calling("read", { path })])];
    const edits = [{ oldText: "The last line.", newText: "The end." }];
    yield ["`edit` of the same", () => turn([calling("edit", { path, edits })])];
    model.demandInLastRequest("(+1 -1)", 1);

    write(join(folder, "data.log"), 5);
    yield ["a command that changes every line of 50 KB and 5 MB", () => turn([bash("sed -i s/^2027/2028/ data.log")])];
    const review = "button:has-text('1 file changed') >> nth=-1";
    yield ["reviewing that diff", () => click(review, ["[aria-label='Changes to data.log']", "request"])];
    const content = megabyteOfLog(9).slice(0, (MB / 2) * share);
    yield ["`write` of 5 KB and 500 KB", () => turn([calling("write", { path: "written.log", content })])];
    model.demandInLastRequest("Created written.log", 1);

    write(join(user, "huge.log"), 100);
    yield ["`cat` of 1 MB and 100 MB, by the agent", () => turn([bash("cat ~/huge.log")])];
    await openTerminal(page);
    await page.keyboard.insertText("cat ~/huge.log; echo all $((6 * 7))");
    yield ["the same in the terminal", () => press("Enter", [".xterm-rows", "all 42"])];
  },
});

export const manyFiles = atBothSizes({
  title: "1,000 and 50,000 files",
  usual: 1_000,
  large: 50_000,

  async *play({ call, click, model, page, press, turn, workspace }, files) {
    await call("agent.configure", { folder: makeTree(workspace, files) });
    yield ["the first command, which indexes them", () => turn([bash("true")])];
    yield ["`find`", () => turn([calling("find", { glob: "*.txt" })])];
    yield ["`grep`", () => turn([calling("grep", { pattern: "^File 99" })])];
    model.demandInLastRequest("File 999", 1);
    yield ["the `@` menu", () => press("@", ["[role=option]", "0/"])];
    await page.fill("textarea", "");

    const change = bash("for f in [0-9]/*.txt; do echo more >> $f; done");
    yield [`a command that changes ${CHANGED_FILES.toLocaleString("en")}`, () => turn([change])];
    yield ["reviewing them", () => click("button:has-text('files changed')", ["[aria-label^='Changes to']", "more"])];
    const rewind = "[aria-label=Rewind] >> nth=-1";
    yield ["the rewind's preview", () => click(rewind, ["[aria-label='Files to restore']", ".txt"])];
    yield ["rewinding", () => click("[role=dialog] button:text-is('Rewind')", ["[role=log]", "Undo rewind"])];
  },
});
