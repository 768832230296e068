import { agentHandlers } from "./agents.ts";
import { attachmentHandlers } from "./attachments.ts";
import { budgetHandlers } from "./budgets.ts";
import { chatHandlers } from "./chat.ts";
import { coneHandlers } from "./cones.ts";
import { contextHandlers } from "./context.ts";
import { delegateHandlers } from "./delegate.ts";
import { grantHandlers } from "./grants.ts";
import type { Handlers, Services } from "./handlers.ts";
import { hostHandlers } from "./host.ts";
import { lickHandlers } from "./licks.ts";
import { mcpHandlers } from "./mcp.ts";
import { memoryHandlers } from "./memory.ts";
import { previewHandlers } from "./previews.ts";
import { referenceHandlers } from "./references.ts";
import { refineHandlers } from "./refine.ts";
import { rewindHandlers } from "./rewind.ts";
import { scoopHandlers } from "./scoops.ts";
import { screenHandlers } from "./screen.ts";
import { skillHandlers } from "./skills.ts";
import { slashHandlers } from "./slash.ts";
import { sprinkleHandlers } from "./sprinkles.ts";
import { terminalHandlers } from "./terminals.ts";
import { trustHandlers } from "./trust.ts";

/** Every call in the contract, implemented. */
export function createHandlers(services: Services): Handlers {
  const handlers: Handlers = {
    ...hostHandlers(services),
    ...coneHandlers(services),
    ...agentHandlers(services),
    ...grantHandlers(services),
    ...trustHandlers(services),
    ...budgetHandlers(services),
    ...chatHandlers(services),
    ...scoopHandlers(services),
    ...delegateHandlers(services),
    ...lickHandlers(services),
    ...contextHandlers(services),
    ...terminalHandlers(services),
    ...memoryHandlers(services),
    ...rewindHandlers(services),
    ...refineHandlers(services),
    ...referenceHandlers(services),
    ...skillHandlers(services),
    ...slashHandlers(services),
    ...previewHandlers(services),
    ...mcpHandlers(services),
    ...attachmentHandlers(services),
    ...sprinkleHandlers(services),
    ...screenHandlers(services, () => handlers),
  };
  return handlers;
}
