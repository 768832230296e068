// Usage: node pi-durable.mjs OPTIONS_JSON. Started again, it resumes.
import { BACKGROUND_CONTEXT as context } from "@earendil-works/chord/context";
import { envApiKeyAuth } from "@earendil-works/pi-ai";
import { anthropicMessagesApi } from "@earendil-works/pi-ai/api/anthropic-messages.lazy";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { openAIResponsesApi } from "@earendil-works/pi-ai/api/openai-responses.lazy";
import { createModels, createProvider } from "@earendil-works/pi-ai/models";
import { createRegistry, Harness } from "@earendil-works/pi-durable";
import { NodeExecutionEnv } from "@earendil-works/pi-durable/env/node";
import { openNodeSqliteStorage } from "@earendil-works/pi-durable/storage/sqlite/node";
import { CodingTools } from "@earendil-works/pi-durable/tools";

const { model, database, conversations, atOnce } = JSON.parse(process.argv[2]);
const APIS = {
  "anthropic-messages": anthropicMessagesApi,
  "openai-responses": openAIResponsesApi,
  "openai-completions": openAICompletionsApi,
};

const models = createModels();
const auth = { apiKey: envApiKeyAuth("Key", ["BENCH_KEY"]) };
models.setProvider(createProvider({ id: model.provider, auth, models: [model], api: APIS[model.api]() }));
const registry = createRegistry();
registry.install(CodingTools);

const harness = await Harness.open(
  await openNodeSqliteStorage(database),
  {
    models,
    registry,
    env: () => new NodeExecutionEnv({ cwd: process.cwd() }),
    settings: atOnce ? { retry: { baseDelayMs: 0 } } : {},
  },
  context,
);
const agent = { model: { provider: model.provider, modelId: model.id } };
await Promise.all(
  Array.from({ length: conversations }, async (_, index) => {
    const conversation = await (index === 0
      ? harness.root(context, { agent })
      : harness.createConversation({ ownership: { kind: "ownerless" }, agent }, context));
    const submission = await conversation.submit({ type: "input", content: "Go", requestId: `go-${index}` }, context);
    await submission.wait(context);
  }),
);
