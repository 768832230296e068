// `npm run demo`: the real product on a throw-away home, with a script in place of a model.
import { spawn } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "../../app/contract/client.ts";
import { type Environment, locateHome } from "../../app/home.ts";
import { openParlor } from "../../app/parlor.ts";
import { standBy } from "../../main/stand-by.ts";
import { buildStale } from "../../scripts/build.ts";
import { PARLOR_BIN } from "../../scripts/folders.ts";
import { startScriptedModel } from "../scripted-model/index.ts";
import { EVERYTHING } from "../support/mcp.ts";
import { writeSampleProject } from "./sample-project.ts";
import { playTour } from "./tour.ts";

const MODEL = "scripted-tour";

/** Leaves a cone that is named for what it is and has given its welcome. */
async function prepareHome(env: Environment, cwd: string, modelUrl: string): Promise<void> {
  const home = locateHome(env);
  const providers = { scripted: { api: "openai-chat", baseUrl: `${modelUrl}/v1` } };
  await mkdir(home.root);
  const models = { [`scripted/${MODEL}`]: { usdPerMillion: { input: 3, output: 15 } } };
  const mcpServers = { everything: EVERYTHING };
  await writeFile(
    home.settings,
    JSON.stringify({ model: `scripted/${MODEL}`, providers, models, mcpServers }, null, 2),
  );

  const parlor = await openParlor({ env, cwd });
  const client = createClient({ send: (message) => connection.receive(message) });
  const connection = parlor.connect((message) => queueMicrotask(() => client.receive(message)));
  await client.call("cones.rename", { name: "Scripted demo" });
  await client.call("input.wait", { input: (await client.call("agent.send", { text: "Show me around." })).input });
  await parlor.close();
}

await buildStale();
const scratch = await mkdtemp(join(tmpdir(), "parlor-demo-"));
const model = await startScriptedModel({ respond: playTour, key: "", models: [MODEL] });
try {
  const folder = join(scratch, "ice-cream-till");
  // Without the person's own keys, nothing here can reach a real provider.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ANTHROPIC|OPENAI)_/.test(name));
  const env = { ...Object.fromEntries(inherited), PARLOR_HOME: join(scratch, "home") };
  await writeSampleProject(folder);
  await prepareHome(env, folder, model.url);
  console.error(
    `A scripted demo: no AI model is used, and all of it is deleted when it ends.\nPARLOR_HOME=${env.PARLOR_HOME}`,
  );
  const args = [PARLOR_BIN, ...process.argv.slice(2)];
  process.exitCode = await standBy(spawn(process.execPath, args, { cwd: folder, env, stdio: "inherit" }));
} finally {
  await model.close();
  await rm(scratch, { recursive: true, force: true });
}
