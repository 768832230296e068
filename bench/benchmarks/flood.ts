import { atBothSizes } from "../stage.ts";

const AT_ONCE = 8;

/** The log keeps the newest 2,000, so from there on each further lick costs the same. The soak raises 100,000. */
export const flood = atBothSizes({
  title: "100 and 5,000 licks",
  usual: 100,
  large: 5_000,

  async *play({ call, command, click, script }, licks) {
    await call("licks.saveSchedule", { name: "brief", schedule: "@yearly", message: "Write the brief." });
    script.thinkingMs = 1_000;
    async function fire(count: number) {
      let fired = 0;
      const sender = async () => {
        while (fired++ < count) await call("licks.fire", { name: "brief" });
      };
      await Promise.all(Array.from({ length: AT_ONCE }, sender));
    }
    yield ["raising them", () => fire(licks)];
    yield ["`parlor licks log`", () => command(["licks", "log"], `lk-${licks}`)];
    await click("[aria-label=Licks]", ["[role=tab]", "Log"]);
    yield ["the event log", () => click("[role=tab]:has-text('Log')", ["[aria-label=Events]", "brief"])];
    yield ["100 more, while it is shown", () => fire(100)];
  },
});
