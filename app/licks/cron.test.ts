import { Cron } from "croner";
import { afterEach, expect, test, vi } from "vitest";
import { forever, startRig } from "../../e2e/support/in-process.ts";
import { configure, licksIn, loggedEvents, nextLick, runEnds } from "../../e2e/support/licks.ts";
import { calendarOf } from "./schedule.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const clockTime = (at) => new Date(at).toISOString().slice(11, 16);
const accepted = async (rig) =>
  (await loggedEvents(rig)).filter(({ channel, fate }) => channel === "cron" && fate !== "repeat");

afterEach(() => vi.unstubAllEnvs());

// Each night begins two hours before the clocks move. The expected times are in UTC.
test.each([
  ["America/New_York", "2027-03-14T05:00Z", "30 2", ["07:30"], "30 1", ["06:30"]],
  ["America/New_York", "2027-11-07T04:00Z", "30 1", ["05:30"], "30 2", ["07:30"]],
  ["Europe/Berlin", "2027-03-27T23:00Z", "30 2", ["01:30"], "0 3", ["01:00"]],
  ["Europe/Berlin", "2027-10-30T23:00Z", "30 2", ["00:30"], "0 3", ["02:00"]],
])("in %s from %s, daily jobs fire once and an hourly one every hour", async (zone, night, a, atA, b, atB) => {
  vi.stubEnv("TZ", zone);
  const rig = await startRig({ respond: () => ({ hold: forever() }) });
  rig.clock.jump(Date.parse(night) - rig.clock.now());
  await configure(rig, "crontab", `${a} * * * a\n${b} * * * b\n15 * * * * hourly`);
  rig.clock.advance(5 * HOUR);
  const firesOf = async (name) => (await accepted(rig)).filter(({ source }) => source === name).map(({ at }) => at);
  expect((await firesOf("a")).map(clockTime)).toEqual(atA);
  expect((await firesOf("b")).map(clockTime)).toEqual(atB);
  expect(await firesOf("hourly")).toEqual([0, 1, 2, 3, 4].map((hour) => Date.parse(night) + hour * HOUR + 15 * MINUTE));
});

test.each(["America/New_York", "Australia/Lord_Howe", "America/Santiago"])(
  "in %s, a year has 365 daily fires",
  (zone) => {
    vi.stubEnv("TZ", zone);
    for (const schedule of ["0 0 * * *", "45 1 * * *", "15 2 * * *", "30 23 * * *"]) {
      const next = calendarOf(schedule, Cron);
      let count = 0;
      for (let at = next(new Date(2027, 0, 1).getTime() - 1); at < new Date(2028, 0, 1).getTime(); at = next(at))
        count++;
      expect(count, schedule).toBe(365);
    }
  },
);

test("with both days set, either one fires", () => {
  const next = calendarOf("0 0 13 * FRI", Cron);
  const first = next(new Date(2027, 0, 9).getTime());
  expect([first, next(first)].map((at) => new Date(at).getDate())).toEqual([13, 15]);
});

test("a fire carries its message, and the list gives the next one", async () => {
  const rig = await startRig();
  const { cron } = await configure(rig, "crontab", "\uFEFF*/15 * * * * brief Write the brief");
  expect(Date.parse(cron[0].next) - rig.clock.now()).toBe(15 * MINUTE);
  rig.clock.advance(15 * MINUTE);
  expect(licksIn(await rig.model.request(0))).toEqual([
    '<lick id="lk-1" channel="cron" source="brief" title="Schedule brief" count="1" at="2027-01-04T09:15:00.000Z">\nWrite the brief\n</lick>',
  ]);
});

test("fires missed while closed, or asleep, become one lick that counts them", async () => {
  const rig = await startRig();
  await configure(rig, "crontab", "* * * * * tick");
  await rig.restart(() => rig.clock.jump(24 * HOUR));
  await rig.call("licks.list", {});
  expect(await nextLick(rig)).toMatchObject({
    count: 1440,
    body: expect.stringMatching(/1440 times .* first on \w+ Jan \d\d 2027 at \d\d:\d\d local time/),
  });
  rig.clock.jump(HOUR);
  rig.clock.advance(MINUTE);
  expect((await accepted(rig)).map(({ count }) => count)).toEqual([1440, 61]);
});

test("a clock set back fires nothing twice, and one that was a year ahead silences nothing", async () => {
  const rig = await startRig({ respond: () => ({ hold: forever() }) });
  await configure(rig, "crontab", "*/15 * * * * tick");
  rig.clock.advance(20 * MINUTE);
  rig.clock.jump(-10 * MINUTE);
  rig.clock.advance(10 * MINUTE);
  expect(await accepted(rig)).toHaveLength(1);
  rig.clock.jump(-365 * 24 * HOUR);
  rig.clock.advance(15 * MINUTE);
  expect(await accepted(rig)).toHaveLength(2);
});

test("a crash at each commit around a fire neither loses nor repeats it", async () => {
  const rig = await startRig();
  await configure(rig, "crontab", "*/15 * * * * tick");
  for (const nth of [1, 2]) {
    const restarted = rig.crashAtCommit(nth);
    rig.clock.advance(15 * MINUTE);
    await restarted;
    await rig.call("licks.list", {});
    await rig.ask("And?");
    expect(licksIn(rig.model.requests.at(-1)).filter((tag) => tag.includes('"cron"'))).toHaveLength(nth);
  }
});

test("a pause is not made up for, and Fire now works regardless", async () => {
  const rig = await startRig();
  await configure(rig, "crontab", "*/15 * * * * tick");
  await rig.call("licks.pause", { name: "tick" });
  await rig.restart(() => rig.clock.jump(HOUR));
  await rig.call("licks.fire", { name: "tick" });
  await runEnds(rig);
  await rig.call("licks.resume", { name: "tick" });
  rig.clock.advance(15 * MINUTE);
  expect((await accepted(rig)).map(({ count }) => count)).toEqual([1, 1]);
});
