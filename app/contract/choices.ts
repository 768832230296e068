// Plain lists, so that the window and the commands can offer them without loading the schemas.

export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh"] as const;
export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

export const WIRE_APIS = ["anthropic", "openai-responses", "openai-chat"] as const;
export type WireApi = (typeof WIRE_APIS)[number];

/** From the least that an agent may do unasked to the most. */
export const MODES = ["plan", "ask", "auto", "full"] as const;
export type Mode = (typeof MODES)[number];
