import type { WireApi } from "./choices.ts";

export interface ProviderPreset {
  id: string;
  name: string;
  api: WireApi;
  baseUrl: string;
  needsKey: boolean;
}

export const PROVIDER_PRESETS: readonly ProviderPreset[] = [
  { id: "anthropic", name: "Anthropic", api: "anthropic", baseUrl: "https://api.anthropic.com", needsKey: true },
  { id: "openai", name: "OpenAI", api: "openai-responses", baseUrl: "https://api.openai.com/v1", needsKey: true },
  { id: "openrouter", name: "OpenRouter", api: "openai-chat", baseUrl: "https://openrouter.ai/api/v1", needsKey: true },
  { id: "ollama", name: "Ollama", api: "openai-chat", baseUrl: "http://127.0.0.1:11434/v1", needsKey: false },
  { id: "lmstudio", name: "LM Studio", api: "openai-chat", baseUrl: "http://127.0.0.1:1234/v1", needsKey: false },
];

/** A configured provider. It says where its key is, never what it is. */
export interface Provider {
  id: string;
  api: WireApi;
  baseUrl: string;
  /** `elsewhere`: a key is saved, but for another address, so it is not sent. */
  key: "saved" | "environment" | "elsewhere" | "none";
}

export interface Model {
  /** `provider/model`. */
  id: string;
  provider: string;
  name: string;
  contextWindow: number | null;
  maxOutput: number | null;
  vision: boolean | null;
  thinking: boolean | null;
}

export interface ModelList {
  models: Model[];
  /** Providers that could not be asked, each with a sentence. */
  problems: { provider: string; message: string }[];
}
