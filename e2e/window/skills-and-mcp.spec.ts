import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { EVERYTHING, oddServer } from "../support/mcp.ts";
import { startRemoteServer } from "../support/mcp-remote.ts";
import { button, conversation, expectAccessible, send } from "../support/window.ts";

async function openSection(page: Page, name: string) {
  await button(page, "Settings").click();
  await page.getByRole("tab", { name }).click();
}

async function paste(page: Page, mcpServers: object) {
  await button(page, "Add servers").press("Enter");
  await page.keyboard.insertText(JSON.stringify({ mcpServers }));
  await button(page, "Add").press("Enter");
}

const row = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("a pasted config shows each server's state, tools and log, and a call asks and then shows its progress", async ({
  page,
  model,
  scratch,
}) => {
  await openSection(page, "MCP");
  await paste(page, { broken: {} });
  await expect(page.getByRole("alert")).toContainText('give either a "command" or a "url"');
  await expectAccessible(page);
  await button(page, "Cancel").click();
  const odd = oddServer(join(scratch, "record")).config;
  await paste(page, { everything: EVERYTHING, odd, gone: { command: "no-such-program" } });
  await expect(row(page, "gone")).toContainText("is not installed");
  const everything = row(page, "everything");
  await expect(everything.getByRole("status")).toHaveText("Running");
  await button(everything, /\d+ tools/).click();
  await expect(everything.getByRole("list", { name: "Tools" })).toContainText("get-sum");
  await button(row(page, "odd"), "Log").click();
  await expect(page.getByRole("region", { name: "Log of odd" })).toContainText("Ready.");
  await expectAccessible(page);
  await button(everything, "Turn off").click();
  await expect(everything.getByRole("status")).toHaveText("Off");
  await button(row(page, "gone"), "Remove").click();
  await button(page, "Remove it").click();
  await expect(row(page, "gone")).toHaveCount(0);
  await page.keyboard.press("Escape");

  model.script({ calls: [{ name: "mcp__odd__hang", input: { flavour: "pistachio" } }] });
  await send(page, "Churn");
  const card = page.getByRole("region", { name: /Call this MCP tool/ });
  await expect(card).toContainText('"flavour": "pistachio"');
  await expectAccessible(page);
  await button(card, "Always allow").click();
  await page.getByRole("menuitem", { name: "The tool hang of odd" }).click();
  await expect(button(conversation(page), /Calling odd: hang Churning 2 of 5/)).toBeVisible();
});

test("a remote server is signed in to in the browser", async ({ page, shell }) => {
  test.skip(shell === "electron", "It would open the system's own browser.");
  const remote = await startRemoteServer();
  try {
    await openSection(page, "MCP");
    await paste(page, { far: { url: remote.url } });
    const opened = page.context().waitForEvent("page");
    await button(row(page, "far"), "Sign in").click();
    await expect((await opened).locator("body")).toContainText("You are signed in to far");
    await expect(row(page, "far").getByRole("status")).toHaveText("Running");
    await button(page, "Sign out").click();
    await button(page, "Start").click();
    await expect(row(page, "far").getByRole("status")).toHaveText("Needs sign-in");
  } finally {
    remote.close();
  }
});

test("a server that ignores its input closing, and TERM, ends with its child when the host is killed", async ({
  page,
  host,
  scratch,
}) => {
  const odd = oddServer(join(scratch, "record"), "stubborn");
  await openSection(page, "MCP");
  await paste(page, { odd: odd.config });
  await expect(row(page, "odd").getByRole("status")).toHaveText("Running");
  expect(odd.pids().map(isAlive)).toEqual([true, true]);
  await host.kill();
  await expect.poll(() => odd.pids().map(isAlive)).toEqual([false, false]);
});

test("Settings lists the built-in skills and the user's, and names a broken one's file and cause", async ({
  page,
  host,
}) => {
  await openSection(page, "Skills");
  const skills = page.getByRole("list", { name: "Skills", exact: true });
  await expect(skills).toContainText(/\/delegating.*\/licks/);
  const files = {
    "release-notes": "---\ndescription: Drafts release notes from the commits.\n---\nGo.",
    torn: "---\nname: torn",
  };
  for (const [name, text] of Object.entries(files)) {
    await mkdir(join(host.home, "skills", name), { recursive: true });
    await writeFile(join(host.home, "skills", name, "SKILL.md"), text);
  }
  await button(page, "Look again").click();
  await expect(skills).toContainText("Drafts release notes");
  await expect(page.getByRole("list", { name: "Broken skills" })).toContainText(
    "torn/SKILL.md, line 1: the frontmatter is never closed",
  );
  await expectAccessible(page);
});
