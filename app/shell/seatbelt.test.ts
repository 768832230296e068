import { expect, test } from "vitest";
import { inOrder } from "../policy/fence.ts";
import { profileFor } from "./seatbelt.ts";

// These check the text of the profile. Only a Mac can say whether sandbox-exec accepts it.

const FOLDER = '/Users/me/a "b") (allow default';

/** The profile's lines, with each parameter's path in its place. */
function lines(network = false) {
  const temp = "/Users/me/.parlor/temp/1";
  const { profile, paths } = profileFor({
    authority: { mode: "auto", folder: FOLDER, readable: ["/"], writable: [FOLDER], temp, outputs: "/none", network },
    rules: inOrder([
      { path: `${FOLDER}/.git/hooks`, access: "guarded" },
      { path: "/Users/me/.ssh", access: "secret" },
      { path: "/Users/me/.parlor", access: "none" },
      { path: FOLDER, access: "write" },
      { path: temp, access: "write" },
      { path: "/", access: "read" },
    ]),
    tempAlias: undefined,
    agentSocket: "/Users/me/.parlor/socket/parlor.sock",
  });
  expect(profile).not.toContain("/Users");
  expect(profile.split("(").length).toBe(profile.split(")").length);
  return profile.replace(/\(param "P(\d+)"\)/g, (_, index) => paths[index].replace(FOLDER, "FOLDER")).split("\n");
}

test("the profile denies by default, lets the narrower rule decide, and ends with the secrets", () => {
  expect(lines()[1]).toBe("(deny default)");
  expect(lines().filter((line) => /^\(\w+ file-[^(]*\(subpath/.test(line))).toEqual([
    "(allow file-read* (subpath /))",
    "(deny file-read-data file-write* (subpath /Users/me/.parlor))",
    "(allow file-read* file-write* (subpath /Users/me/.parlor/temp/1))",
    "(allow file-read* file-write* (subpath FOLDER))",
    "(deny file-write* (subpath FOLDER/.git/hooks))",
    "(deny file-read* file-write* file-link (subpath /Users/me/.ssh))",
  ]);
});

test("folders above a guarded path cannot be renamed", () => {
  expect(lines()).toContain("(deny file-write-unlink (literal FOLDER/.git))");
});

test("only a command with the network reaches beyond localhost", () => {
  const remotes = (network) =>
    lines(network)
      .join()
      .match(/remote ip "[^"]*"/g);
  expect([remotes(false), remotes(true)]).toEqual([['remote ip "localhost:*"'], ['remote ip "*:*"']]);
});
