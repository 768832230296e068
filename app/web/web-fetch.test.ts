import { once } from "node:events";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { startRig } from "../../e2e/support/in-process.ts";
import { startSite, webFetch } from "../../e2e/support/site.ts";
import { MAX_PAGE_BYTES } from "./download.ts";
import { CONVERT_WITHIN_MS } from "./page-text.ts";
import { ANSWER_WITHIN_MS } from "./visit.ts";

/** Every name leads to the test's own server, and counts as public unless it begins with `inner` or is a number. */
async function startWeb(answer?, mode = "auto") {
  const site = await startSite(answer);
  onTestFinished(site[Symbol.dispose]);
  const lookups = [];
  const resolveHost = async (name) => {
    lookups.push(name);
    return [{ address: "127.0.0.1", family: 4, reach: /^(inner|\d)/.test(name) ? "this computer" : "public" }];
  };
  const rig = await startRig({ resolveHost, settings: { mode } });
  const at = (host, path = "/") => `http://${host}:${site.port}${path}`;
  const card = async () => (await rig.event(({ type }) => type === "asked")).pending;
  const settle = ({ id }, answer = {}) => rig.call("pending.settle", { id, allowed: true, ...answer });
  const start = (url) => {
    rig.model.script({ calls: [webFetch(url)] });
    return rig.send("Fetch it.");
  };
  const result = async (input) => {
    await rig.outcome(await input);
    return (await rig.entries()).findLast(({ kind }) => kind === "result");
  };
  return { rig, site, lookups, at, card, settle, start, result, fetch: (url) => result(start(url)) };
}

const redirecting = (request, response) => {
  const to = new URL(request.url, "http://any").searchParams.get("to");
  response.writeHead(to ? 302 : 200, to ? { location: to } : {}).end("Arrived.");
};

test("a new origin asks before even its name is looked up, and Always covers that origin alone", async () => {
  const { site, lookups, at, card, settle, start, result, fetch } = await startWeb();
  const first = start(at("docs.test", "/a?b#c"));
  const asked = await card();
  expect(asked.question).toMatchObject({
    action: { url: at("docs.test", "/a?b") },
    scopes: [{ origin: at("docs.test", "") }],
  });
  expect(lookups).toEqual([]);
  await settle(asked, { always: 0 });
  expect(await result(first)).toMatchObject({ status: "ok", text: "Hello." });
  expect(await fetch(at("DOCS.test", "/b"))).toMatchObject({ status: "ok" });

  const other = start(at("sub.docs.test"));
  await settle(await card(), { allowed: false, text: "Not that one." });
  expect(await result(other)).toMatchObject({ status: "error", text: expect.stringContaining("Not that one.") });
  expect(lookups).toEqual(["docs.test", "docs.test"]);
  expect(site.asked).toEqual(["docs.test/a?b", "docs.test/b"]);
});

test("a local address asks each time with no Always, also behind a name that is always allowed", async () => {
  const { site, at, card, settle, start, result } = await startWeb();
  const first = start(at("inner.test"));
  await settle(await card(), { always: 0 });
  const local = await card();
  expect(local.question).toMatchObject({ scopes: [], reason: expect.stringContaining("this computer (127.0.0.1)") });
  await expect(settle(local, { always: 0 })).rejects.toThrow("only be allowed once");
  expect(site.asked).toEqual([]);
  await settle(local);
  await result(first);

  for (const host of ["inner.test", "0x7f.1", "0x7f.1"]) {
    const again = start(at(host));
    const asked = await card();
    expect(asked.question.scopes).toEqual([]);
    await settle(asked);
    expect(await result(again)).toMatchObject({ status: "ok" });
  }
});

test("a redirect asks like a first address, and parked there across a crash, each request is made once", async () => {
  const { rig, site, at, card, settle, start, result } = await startWeb(redirecting);
  const input = await start(at("a.test", `/?to=/b?to=${at("127.0.0.1", "/c")}`));
  const first = await card();
  await rig.crash();
  await settle(first);
  const second = await card();
  expect(second.question).toMatchObject({ action: { url: at("127.0.0.1", "/c") }, scopes: [] });
  expect(second.question.reason).toMatch(/^a\.test:\d+ redirected here/);
  await rig.crash();
  await settle(second);
  expect((await result(input)).text).toBe(`[Redirected to ${at("127.0.0.1", "/c")}]\n\nArrived.`);
  expect(site.asked.map((address) => address.split("?")[0])).toEqual(["a.test/", "a.test/b", "127.0.0.1/c"]);
});

test("a request cut off by a crash is not repeated; one that hangs ends at the time limit, or at Stop", async () => {
  let arrived = Promise.withResolvers();
  const { rig, site, at, start, result } = await startWeb(
    (_, response) => response.write("A start", () => arrived.resolve()),
    "full",
  );
  const endings = [
    [() => rig.crash(), "was not repeated"],
    [() => rig.clock.advance(ANSWER_WITHIN_MS), "did not answer in full within 30 s"],
    [() => rig.call("agent.stop", {}), "Stopped"],
  ];
  for (const [end, words] of endings) {
    arrived = Promise.withResolvers();
    const input = await start(at("slow.test"));
    await arrived.promise;
    await end();
    expect((await result(input)).text).toContain(words);
  }
  expect(site.asked).toHaveLength(endings.length);
});

test("what cannot be fetched gets a sentence that says why", async () => {
  const { at, fetch } = await startWeb((request, response) => {
    if (request.url === "/loop") response.writeHead(307, { location: "/loop" }).end();
    else if (request.url === "/gone") response.writeHead(404).end("No such flavour.");
    else if (request.url === "/zip") response.writeHead(200, { "content-type": "application/zip" }).end("PK\0");
    else if (request.url === "/bad-gzip") response.writeHead(200, { "content-encoding": "gzip" }).end("plain");
    else if (request.url === "/cut") response.write("Half", () => response.destroy());
    else redirecting(request, response);
  }, "full");
  for (const [url, words] of [
    ["docs.test/page", "starts with http:// or https://"],
    ["file:///notes.txt", "starts with http:// or https://"],
    [at("me:hunter2@a.test"), "a user name or a password"],
    [at("a.test", `/${"x".repeat(9000)}`), "longer than 8192"],
    [at("a.test", "/?to=file:///notes.txt"), "redirected to an address that is not a URL"],
    [at("a.test", `/?to=${at("me:hunter2@a.test")}`), "redirected to an address that holds a user name"],
    [at("a.test", "/loop"), "redirected more than 10 times"],
    [at("a.test", "/gone"), "status 404.]\n\nNo such flavour."],
    [at("a.test", "/zip"), "is not text (application/zip)"],
    [at("a.test", "/bad-gzip"), "could not be fetched: incorrect header check"],
    [at("a.test", "/cut"), "the connection broke off"],
  ]) {
    expect(await fetch(url), url).toMatchObject({ status: "error", text: expect.stringContaining(words) });
  }
});

test("pages come in their own charset and compression, and only HTML is converted", async () => {
  const pages = {
    "/html": [
      { "content-type": "text/html", "content-encoding": "br" },
      brotliCompressSync(Buffer.from('<meta charset="windows-1252"><h1>Cr\xe8me \x80</h1>', "latin1")),
      "# Crème €\n",
    ],
    "/json": [
      { "content-type": "application/json", "content-encoding": "GZIP" },
      gzipSync('\uFEFF{"a": "<b>é</b>"}'),
      '{"a": "<b>é</b>"}',
    ],
    "/text": [{ "content-type": 'Text/Plain; Charset="Shift_JIS"' }, Buffer.of(0x82, 0xa0), "あ"],
    "/odd": [{ "content-type": "text/plain; charset=nonsense" }, "é", "é"],
  };
  const { at, fetch } = await startWeb(
    ({ url }, response) => response.writeHead(200, pages[url][0]).end(pages[url][1]),
    "full",
  );
  for (const [path, [, , text]] of Object.entries(pages))
    expect(await fetch(at("a.test", path))).toMatchObject({ status: "ok", text });
});

test("a compressed page that never ends is read up to the limit, and its connection is closed", async () => {
  const member = gzipSync(Buffer.alloc(MAX_PAGE_BYTES, "line\n"));
  let closed: Promise<unknown> | undefined;
  const { at, fetch } = await startWeb((_, response) => {
    closed = once(response, "close");
    response.writeHead(200, { "content-encoding": "gzip" }).write(Buffer.concat([member, member, member]));
  }, "full");
  const { text } = await fetch(at("a.test"));
  expect(text).toMatch(/^\[Only the first 5 MB were read\.]\n\nline\n.*the whole \(5 MB\).*The slot ".+" has it too/s);
  await closed;
});

test("a page built to be slow to convert holds up nothing, and comes as HTML once its time is up", async () => {
  const { rig, at, start, result } = await startWeb(
    (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<div>".repeat(500_000)),
    "full",
  );
  const converting = once(process, "worker");
  const input = await start(at("a.test"));
  await converting;
  expect((await rig.call("cones.list", {})).cones).toMatchObject([{ status: "working" }]);
  rig.clock.advance(CONVERT_WITHIN_MS);
  expect((await result(input)).text).toMatch(/^\[The page is too complex to convert/);
});
