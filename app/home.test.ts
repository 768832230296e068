import { resolve } from "node:path";
import { expect, test } from "vitest";
import { locateHome } from "./home.ts";

test.each([
  [undefined, "/users/a/.parlor"],
  ["~/work home", "/users/a/work home"],
  ["/srv/parlor/", "/srv/parlor"],
  ["beside", "beside"],
])("PARLOR_HOME=%s is found where it was meant, though no shell expanded it", (PARLOR_HOME, root) => {
  expect(locateHome({ HOME: "/users/a", PARLOR_HOME }).root).toBe(resolve(root));
});
