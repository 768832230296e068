import { expect, test } from "vitest";
import { readConfig } from "./config.ts";
import { secretsIn } from "./config-secrets.ts";

const secretsOf = (config) => secretsIn(readConfig({ command: "npx", ...config }));
const KEY = "k3y-word";

test.each([
  { args: ["--header", `Authorization: Bearer ${KEY}`] },
  { args: ["--header", `X-Api-Key:${KEY}`] },
  { args: [`https://a.example/mcp?api_key=${KEY}`] },
  { args: ["--config", JSON.stringify({ apiKey: KEY })] },
  { args: [`postgresql://me:${KEY}@db/shop`] },
  { args: ["-e", `API_TOKEN=${KEY}`] },
  { env: { HEADERS: `{"Authorization": "Bearer ${KEY}", "Version": "2" }` } },
])("a key is found inside %j", (config) => {
  expect(secretsOf(config)).toContain(KEY);
});

test("what looks random is a secret, and the name of a model, project or variable is not", () => {
  const random = ["ghp_a1B2c3D4e5F6g7H8i9J0", "123e4567-e89b-12d3-a456-426614174000"];
  const args = ["text-embedding-3-small", "my-gelato-project-421907", "mcp-server-kubernetes2", ...random];
  expect(secretsOf({ args, env: { TOKEN: `\${${"GITHUB_PERSONAL_ACCESS_TOKEN"}}` } })).toEqual(random);
});
