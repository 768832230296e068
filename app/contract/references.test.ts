import * as fc from "fast-check";
import { expect, test } from "vitest";
import { pathToken, readToken, selectionToken, tokenBefore, tokenFor, tokensIn } from "./references.ts";

const tokens = (text: string) => [...tokensIn(text)].map(({ token }) => token);

test.each([
  ["See @src/a.ts, then (@b.ts) and @c.ts's tests.", ["@src/a.ts", "@b.ts", "@c.ts"]],
  ['@"my notes.md" and @docs/', ['@"my notes.md"', "@docs/"]],
  ["看看@文档/说明.md，好吗", ["@文档/说明.md"]],
  ["@icons/logo@2x.png @report:scout/12?", ["@icons/logo@2x.png", "@report:scout/12"]],
  ["ann@example.com, иван@пример.рф, a.b+c@d.org, https://x.org/@ann, @@ -1 +1 @@, 3 @ 5", []],
])("the tokens of %j are %j", (text, expected) => {
  expect(tokens(text)).toEqual(expected);
});

test("any name survives being written as a token, whatever stands around it", () => {
  const name = fc.string({ unit: fc.constantFrom(...'a й文🍦 "\\.,#@/\n\t(', "e\u0301"), minLength: 1 });
  fc.assert(
    fc.property(name, (target) => {
      const [token, ...more] = tokens(`(${tokenFor(target)}). And`);
      expect([readToken(token).target, more]).toEqual([target, []]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a selection's token names where it came from, and a file cannot pass for a scoop or the home folder", () => {
  expect(readToken(selectionToken("my file.ts", 2))).toEqual({ target: "my file.ts", isSelection: true });
  expect([pathToken("scoop:x"), pathToken("~draft.txt")]).toEqual(["@./scoop:x", "@./~draft.txt"]);
});

test("a token is being typed from its @ to the caret, and with spaces only inside an open quote", () => {
  const typing = (text: string) => tokenBefore(text, text.length);
  expect(typing("see @")).toEqual({ start: 4, query: "" });
  expect(typing('see @"my no')).toEqual({ start: 4, query: "my no" });
  expect(["see @a.ts ", 'see @"a b" ', "ann@exa"].map(typing)).toEqual([undefined, undefined, undefined]);
});
