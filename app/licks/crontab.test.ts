import { expect, test } from "vitest";
import { editCrontab, readCrontab } from "./crontab.ts";
import { spellOut } from "./schedule.ts";

test.each([
  ["5/15 * * * *", "5,20,35,50 * * * *"],
  ["*/20 9-17/4 1,15 JAN-mar MON", "0,20,40 9,13,17 1,15 1,2,3 1"],
  ["00 09 * December fri-sun", "0 9 * 12 5,6,0"],
  ["0 0 * * 7", "0 0 * * 0"],
  ["0 0 * * */2", "0 0 * * 0,2,4,6"],
  ["@Weekly", "0 0 * * 0"],
])("%s means %s", (schedule, spelled) => {
  expect(spellOut(schedule)).toBe(spelled);
});

test.each([
  ["60 * * * * a", '"60" is not a valid minute'],
  ["*/0 * * * * a", "step"],
  ["*/90 * * * * a", "step"],
  ["0 22-2 * * * a", "runs backwards"],
  ["0 0 L * * a", '"l" is not a valid day of the month'],
  ["1,,2 0 * * * a", "not a valid minute"],
  ["0 0 30 2 * a", "never comes"],
  [`${"1,".repeat(256)}1 * * * * a`, "at most 512 characters"],
  ["0 9 * * brief", '"brief" is not a valid day of the week'],
  ["0 0 9 * * * a", "five fields"],
  ["@reboot a", "not a schedule"],
  ["@daily", "A name must follow"],
  ["@daily Brief", "not a valid name"],
  ["@daily first", "already named first"],
  ["MAILTO=me", "Variables"],
  ["@daily a caf\uFFFD", "UTF-8"],
])("the line %s is one problem, and the others work", (line, cause) => {
  const { definitions, problems } = readCrontab(`@daily first\n${line}\n@hourly last`);
  expect(definitions.map(({ name }) => name)).toEqual(["first", "last"]);
  expect(problems.map(({ text }) => text)).toEqual([expect.stringMatching(/^crontab, line 2: /)]);
  expect(problems[0].text).toContain(cause);
});

test.each([
  ["", "cone", ""],
  ["# a remark", "cone", ""],
  ["Fix bug #12", "cone", "Fix bug #12"],
  ["Note: https://example.test", "cone", "Note: https://example.test"],
  ['cone:"Night shift"\tGo', 'cone:"Night shift"', "Go"],
  ["con:work Go", "con:work", "Go"],
])("after the name, %j is the target %s and the message %j", (rest, target, message) => {
  expect(readCrontab(` 0\t9 * *  MON\tbrief ${rest}\r\n`).definitions).toMatchObject([
    { schedule: "0 9 * * MON", target, message },
  ]);
});

test("an edit changes one line, and keeps comments, broken lines and line endings", () => {
  const text = "# mine\r\n@daily\ta  # why\r\nnonsense\r\n@hourly b cone Keep";
  expect(editCrontab(text, "a", { message: "Two\nlines" })).toBe(
    "# mine\r\n# why\r\n@daily a cone Two lines\r\nnonsense\r\n@hourly b cone Keep",
  );
  expect(editCrontab(text, "c", { schedule: "@weekly" })).toBe(`${text}\r\n@weekly c cone\r\n`);
  expect(editCrontab(text, "b")).toBe("# mine\r\n@daily\ta  # why\r\nnonsense\r\n");
  expect(() => editCrontab(text, "c", { schedule: "@daily x\n@daily" })).toThrow("not a schedule");
});
