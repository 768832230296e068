import { calling } from "../scripted-host.ts";
import { atBothSizes } from "../stage.ts";

const DIALOG = "[role=dialog]";

export const crowd = atBothSizes({
  title: "5 and 200 cones, 25 and 1,000 dropped scoops",
  usual: { cones: 5, dropped: 25 },
  large: { cones: 200, dropped: 1_000 },

  async *play({ call, command, model, page, press, click, script, turn }, { cones, dropped }) {
    const last = `Stall ${cones}`;
    async function* openAndClose(work: string, open: () => Promise<number>) {
      yield [work, open] satisfies [string, unknown];
      await press("Escape");
    }

    await call("licks.saveSchedule", { name: "brief", schedule: "@yearly", target: "Cone" });
    // With no window, which would draw each of these.
    const url = page.url();
    await page.goto("about:blank");
    for (let number = 1; number <= dropped; number++) {
      const { id } = await call("scoops.spawn", { name: `Errand ${number}` });
      await call("scoops.drop", { to: id });
    }
    for (let number = 2; number <= cones; number++) {
      const { id } = await call("cones.create", { name: `Stall ${number}` });
      script.replies.push(calling("ask_user", { question: "Which flavour?" }));
      await call("agent.send", { to: id, text: "Go" });
      await model.arrival(number - 1);
    }

    yield ["loading the window", () => page.goto(url).then(() => page.waitForSelector(`nav >> text=${last}`))];
    yield ["a turn", () => turn([calling("read", { path: "file-0.txt" })])];
    yield ["a new cone", () => call("cones.create", { name: "One more" })];
    yield ["switching cones", () => press("ControlOrMeta+2", ["main", "Which flavour?"])];
    await press("ControlOrMeta+1", ["[role=log]", "Done."]);

    await page.focus("textarea");
    yield* openAndClose("the `@` menu", () => press("@", ["[role=option]", ""]));
    yield ["the palette", () => press("ControlOrMeta+k", [DIALOG, "Stall 2"])];
    yield* openAndClose("a key in the palette", () => press("s"));
    yield* openAndClose("the cone picker", () => click("[aria-label^='Cone:']", ["[role=menu]", "Stall 2"]));
    yield* openAndClose("“Needs you”", () => click("nav > button", [DIALOG, "Stall 2"]));
    yield* openAndClose("the usage page", () => click("[aria-label=Usage]", ["table", "Stall"]));
    yield ["the dropped scoops", () => click("nav >> text=Dropped", ["nav", `Errand ${dropped}`])];
    yield ["changing the mode", () => call("agent.configure", { mode: "ask" })];

    yield ["`parlor cones`", () => command(["cones"], last)];
    yield ["`parlor pending`", () => command(["pending"], "Which flavour?")];
    yield ["`parlor cost`", () => command(["cost"], "")];
    yield ["`parlor export`", () => command(["export"], `Errand ${dropped}`)];
    yield ["stopping everything", () => call("licks.stopAll", {})];
    yield ["deleting the cone that had the scoops", () => call("cones.delete", { to: "cone" })];
  },
});
