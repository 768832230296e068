import { resolve } from "node:path";
import { expect, test } from "vitest";
import { locateHome, outputsOf } from "./home.ts";

test.each([
  [undefined, "/users/a/.parlor"],
  ["~/work home", "/users/a/work home"],
  ["/srv/parlor/", "/srv/parlor"],
  ["beside", "beside"],
])("PARLOR_HOME=%s is found where it was meant, though no shell expanded it", (PARLOR_HOME, root) => {
  expect(locateHome({ HOME: "/users/a", PARLOR_HOME }).root).toBe(resolve(root));
});

test("a scoop's outputs are in a folder that Windows can name, and that is no cone's", () => {
  const home = locateHome({ PARLOR_HOME: "/parlor" });
  expect(outputsOf(home, "scoop:cone")).toBe(resolve("/parlor/outputs/scoop-cone"));
  expect(outputsOf(home, "cone")).toBe(resolve("/parlor/outputs/cone"));
});
