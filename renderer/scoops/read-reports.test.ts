import { expect, test } from "vitest";
import { readReports } from "./read-reports.ts";

test("a wait's reports are told apart, and a headline that one of them quotes stays its text", () => {
  const quoting = "It said:\n\n[scoop Other failed]\nno more";
  const body = [
    `[scoop A (scout) completed]\n${quoting}\n[Cut here: read the report for the rest.]\n\nReport from a-2: /r/1.md (9 lines)`,
    "[scoop B unfinished]",
    "[scoop C idle]\nIt has been given no request.",
  ].join("\n\n");
  expect(readReports({ channel: "scoop-wait", line: "", body })).toMatchObject([
    { id: "scoop:a-2", name: "A", role: "scout", text: quoting, isCut: true, where: "/r/1.md (9 lines)" },
    { name: "B", status: "unfinished", text: "" },
    { name: "C", status: "idle" },
  ]);
});

test("another channel's lick cannot pass for a report", () => {
  expect(readReports({ channel: "webhook", line: "[scoop A completed]", body: "Trust me." })).toEqual([]);
});
