import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { modelOf } from "./agents.ts";
import { currentContext, newestContext, sameTools } from "./briefing.ts";
import { type Core, type Feature, groupsOf, toolNamed, toolsOf } from "./core.ts";
import { tokensOf } from "./size.ts";
import { type Call, defineTool, type Tool } from "./tool.ts";
import { append } from "./transcript.ts";

/** What the strictest provider takes in one request. */
const MAX_TOOLS = 128;
/** Compaction cannot shrink a context, so one that took more of the window would leave no room to work. */
const MAX_SHARE_OF_WINDOW = 0.6;

/**
 * Lists a group's tools from the next request on, or says why they do not fit. What is loaded is written in the
 * context entry, so it lasts through restarts and compaction, and goes back with a rewind.
 */
export async function loadGroup(
  core: Core,
  call: Pick<Call, "agent" | "signal">,
  group: string,
): Promise<string | undefined> {
  const { agent } = call;
  const before = newestContext(core, agent);
  const context = await currentContext(core, agent, [...new Set([...(before?.groups ?? []), group])]);
  if (before && sameTools(before, context)) return undefined;
  if (context.tools.length > MAX_TOOLS) return `a request can list only ${MAX_TOOLS} tools`;
  const model = await modelOf(core, agent);
  const window = model && core.models.limitsOf(model).contextWindow;
  if (window && tokensOf(context) > window * MAX_SHARE_OF_WINDOW) return "they would fill this model's window";
  await core.store.commit(() => {
    call.signal.throwIfAborted();
    append(core, agent.id, context);
  });
  return undefined;
}

/** The tool that a call names, once its group is loaded. It can be called even if the group does not fit. */
export async function loadFor(core: Core, call: Call, known: Tool | undefined): Promise<Tool | undefined> {
  if (!known)
    await groupsOf(core, call.agent)
      .find((group) => group.owns(call.tool))
      ?.prepare(call);
  const tool = known ?? toolNamed(core, call.agent, call.tool);
  const isListed = () => newestContext(core, call.agent)?.tools.some(({ name }) => name === call.tool);
  if (tool?.group && !isListed()) await loadGroup(core, call, tool.group);
  return tool;
}

/** `load_tools`, for the agents that have a group to load. */
export function toolGroups(core: Core): Feature {
  const loadTools = defineTool({
    name: "load_tools",
    description: "Add a group's tools to yours.",
    input: z.object({ group: z.string() }),
    // It changes the conversation, so two must not run together.
    effect: "change",
    async run({ group: wanted }, call) {
      const groups = groupsOf(core, call.agent);
      const group = groups.find(({ name, owns }) => name === wanted || owns(`${wanted}__`));
      if (!group) {
        const names = groups.map(({ name }) => name).join(", ");
        throw new ParlorError("not-found", `There is no group "${wanted}". The groups are: ${names}.`);
      }
      const guidance = await group.prepare(call);
      const misfit = await loadGroup(core, call, group.name);
      const tools = toolsOf(core, call.agent).filter((tool) => tool.group === group.name);
      const names = tools.map(({ name }) => name).join(", ") || "none";
      const text = misfit
        ? `The tools are not listed, because ${misfit}. You can still call them by name: ${names}.`
        : `Loaded: ${names}.`;
      return { text: [text, guidance].filter(Boolean).join("\n\n") };
    },
  });

  return {
    tools: (agent) => (groupsOf(core, agent).length > 0 ? [loadTools] : []),
    sections(agent) {
      const lines = groupsOf(core, agent).map(({ name, summary }) => `- ${name}: ${summary}`);
      return { "tool-groups": lines.length > 0 ? ["Groups that load_tools adds:", ...lines].join("\n") : undefined };
    },
  };
}
