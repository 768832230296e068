import { mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { freshHome, providersIn, scriptedModel, send } from "../../e2e/support/providers.ts";

const cipher = {
  description: "Keys are sealed.",
  encrypt: async (key) => Buffer.from(key).reverse(),
  decrypt: async (sealed) => sealed.reverse().toString(),
};
const locked = { ...cipher, encrypt: () => Promise.reject(new Error()), decrypt: () => Promise.reject(new Error()) };
const CLAUDE = "anthropic/claude-opus-5-6";

async function withSavedKey(keyCipher) {
  const [model, home] = [await scriptedModel(), await freshHome()];
  const opened = await providersIn(home, {}, keyCipher);
  const connection = { id: "anthropic", api: "anthropic", baseUrl: model.url };
  await opened.providers.save({ ...connection, key: `\ufeff ${model.key}\r\n` });
  return { model, home, connection, ...opened };
}

test("a pasted key is trimmed, kept in a private file, never listed, and used after a restart", async () => {
  const { model, home, connection, providers } = await withSavedKey();
  expect((await stat(home.keys)).mode & 0o777).toBe(0o600);
  expect(await readFile(home.settings, "utf8")).not.toContain(model.key);
  expect(providers.list()).toEqual([{ ...connection, key: "saved" }]);
  expect(providers.secrets()).toEqual([model.key]);
  expect(providers.keyStorage).toContain("unencrypted");
  expect((await send(await (await providersIn(home)).ask(CLAUDE))).stop).toBe("end");
});

test("with a cipher the file holds only the sealed key", async () => {
  const { model, home, providers } = await withSavedKey(cipher);
  expect(await readFile(home.keys, "utf8")).not.toContain(model.key);
  expect(providers.keyStorage).toBe(cipher.description);
  expect((await send(await (await providersIn(home, {}, cipher)).ask(CLAUDE))).stop).toBe("end");
});

test("a key saved without a cipher is not described as sealed", async () => {
  const { home } = await withSavedKey();
  expect((await providersIn(home, {}, cipher)).providers.keyStorage).toContain("unencrypted");
});

test("a saved key does not follow its provider to another address, and works again back at its own", async () => {
  const { model, connection, providers, settings, ask } = await withSavedKey();
  const other = await scriptedModel();
  await expect(providers.test({ ...connection, baseUrl: other.url })).rejects.toThrow("saved for another address");
  await settings.set(["providers", "anthropic", "baseUrl"], other.url);
  expect(providers.list()[0].key).toBe("elsewhere");
  await expect(providers.resolve(CLAUDE)).rejects.toMatchObject({ kind: "key" });
  expect((await providers.models()).problems).toHaveLength(1);
  expect([...other.requests, ...other.rejected]).toEqual([]);

  await providers.save({ ...connection, baseUrl: ` ${model.url.toUpperCase()}/v1/ ` });
  expect((await send(await ask(CLAUDE))).stop).toBe("end");
});

test("a key from the environment does not follow its provider to another address", async () => {
  const [model, other] = [await scriptedModel(), await scriptedModel()];
  const home = await freshHome({ providers: { local: { baseUrl: `${model.url}/v1`, apiKeyEnv: "LOCAL_KEY" } } });
  const { providers } = await providersIn(home, { ...model.env, LOCAL_KEY: model.key });
  const keyOf = (id) => providers.list().find((provider) => provider.id === id).key;
  await providers.save({ id: "local", api: "openai-responses", baseUrl: `${model.url}/v1` });
  expect(keyOf("local")).toBe("environment");
  await providers.save({ id: "local", api: "openai-chat", baseUrl: `${other.url}/v1` });
  await providers.save({ id: "anthropic", api: "anthropic", baseUrl: other.url });
  expect([keyOf("local"), keyOf("anthropic")]).toEqual(["none", "none"]);
});

test.for([
  ["a locked keychain", locked],
  ["no keychain", undefined],
])("with %s a sealed key is explained, and survives other changes", async ([, keyCipher]) => {
  const { model, home } = await withSavedKey(cipher);
  const { providers } = await providersIn(home, {}, keyCipher);
  await expect(providers.resolve(CLAUDE)).rejects.toThrow("cannot be decrypted");
  const saving = providers.save({ id: "local", api: "openai-chat", baseUrl: model.url, key: "another" });
  if (keyCipher) await expect(saving).rejects.toThrow("was not saved");
  else await saving;
  expect((await providersIn(home, {}, cipher)).providers.secrets()).toContain(model.key);
});

test.for(['{"anthropic": {"plain": "sk-hal', "", "[1]"])(
  "the damaged keys file %j is reported and kept",
  async (text) => {
    const [model, home] = [await scriptedModel(), await freshHome()];
    await mkdir(home.private);
    await writeFile(home.keys, text);
    const { providers } = await providersIn(home, { ANTHROPIC_BASE_URL: model.url });
    expect(providers.problems()).toEqual([expect.stringContaining("cannot be read")]);
    await expect(providers.resolve(CLAUDE)).rejects.toThrow("cannot be read");

    await providers.save({ id: "anthropic", api: "anthropic", baseUrl: model.url, key: model.key });
    expect(providers.problems()).toEqual([]);
    const aside = (await readdir(home.private)).find((name) => name.includes("damaged"));
    expect(await readFile(join(home.private, aside), "utf8")).toBe(text);
  },
);

test("saves made at once all land, and removing a provider deletes its key", async () => {
  const { model, home, providers } = await withSavedKey();
  const changed = vi.fn();
  providers.onChange(changed);
  await Promise.all(
    ["a", "b", "constructor"].map((id) =>
      providers.save({ id, api: "openai-chat", baseUrl: model.url, key: `key-${id}` }),
    ),
  );
  await providers.remove("anthropic");
  expect(changed).toHaveBeenCalled();
  expect(await readFile(home.keys, "utf8")).not.toContain(model.key);
  const reopened = (await providersIn(home)).providers;
  expect(reopened.list().map(({ id, key }) => `${id} ${key}`)).toEqual(["a saved", "b saved", "constructor saved"]);
});

test("a key that cannot go in a header is refused without being quoted", async () => {
  const { model, connection, providers } = await withSavedKey();
  for (const key of ["sk-secret\nx-other: 1", "Bearer sk-secret", "sk-secret…"])
    await expect(providers.save({ ...connection, key })).rejects.toThrow(/^(?!.*secret).*no key has/);
  expect(providers.secrets()).toEqual([model.key]);
  const fromEnv = await providersIn(await freshHome(), { ...model.env, ANTHROPIC_API_KEY: "sk-secret\nmore" });
  await expect(fromEnv.providers.resolve(CLAUDE)).rejects.toThrow(/^ANTHROPIC_API_KEY(?!.*secret)/);
});
