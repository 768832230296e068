import * as z from "zod";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { PAGES, type Screen, type ScreenRequest } from "../contract/screen.ts";
import { type Call, defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import { type Bounds, inWindow } from "./authority.ts";
import type { Windows } from "./windows.ts";
import { describeChange, describeScreen, describeValues, hidingSecrets, withoutAddresses } from "./wording.ts";

/** Enough to cross a page and fill its form, and few enough for the user to follow. */
const MAX_STEPS = 20;

/** The list never depends on what is on screen, so the provider's cache holds. */
export function screenTools(windows: Windows, { core, approve }: Bounds): Tool[] {
  const hide = (text: string) => withoutAddresses(core.secrets.mask(text));

  async function ask(call: Call, request: ScreenRequest) {
    const { screen, text = "" } = await windows.ask(call, request).catch((error) => {
      throw new ParlorError("refused", hide(messageOf(error)));
    });
    return { screen: screen && hidingSecrets(screen, hide), text: hide(text) };
  }

  async function look(call: Call): Promise<Screen> {
    const { screen } = await ask(call, { to: "look" });
    if (!screen) throw new ParlorError("refused", "The window did not say what it shows.");
    return screen;
  }

  async function readTerminal(call: Call): Promise<string> {
    if (!(await look(call)).hasTerminal) throw new ParlorError("not-found", "No terminal is on screen.");
    const reason = "Your terminal is outside the fence. What it shows would be sent to the model.";
    await approve(call, inWindow("Read your terminal", reason, ["The lines that are on screen, this once"]));
    return (await ask(call, { to: "read-terminal" })).text || "The terminal is empty.";
  }

  async function go(call: Call, request: ScreenRequest): Promise<ToolResult> {
    await ask(call, request);
    return { text: describeScreen(await look(call)) };
  }

  return [
    defineTool({
      name: "read_screen",
      description:
        "Read the user's window as text: headings with {#anchors}, [controls] with their values, and the actions on offer.",
      input: z.object({ section: z.string().optional().describe('An anchor, or "terminal", which asks the user') }),
      effect: "read",
      async run({ section }, call) {
        const isTerminal = /^#?terminal$/i.test(section?.trim() ?? "");
        return { text: isTerminal ? await readTerminal(call) : describeScreen(await look(call), section) };
      },
    }),

    defineTool({
      name: "read_state",
      description: "Read the values that the window declares, as JSON. Default: all.",
      input: z.object({ names: z.array(z.string()).min(1).optional() }),
      effect: "read",
      run: async ({ names }, call) => ({ text: describeValues(await look(call), names) }),
    }),

    defineTool({
      name: "act",
      description:
        "Run actions that are on screen, in order, and learn what changed. A step may use what an earlier one opened. Stops at the first failure.",
      input: z.object({
        steps: z
          .array(z.object({ name: z.string(), input: z.unknown().optional() }))
          .min(1)
          .max(MAX_STEPS),
      }),
      effect: "change",
      async run({ steps }, call) {
        const before = await look(call);
        const change = () => look(call).then((after) => describeChange(before, after), messageOf);
        for (const [index, step] of steps.entries()) {
          try {
            await ask(call, { to: "act", ...step });
          } catch (error) {
            if (call.signal.aborted) throw error;
            const failure = `Stopped at step ${index + 1} of ${steps.length}: ${messageOf(error)}`;
            return { status: "error", text: `${failure}\n\n${await change()}` };
          }
        }
        return { text: `Done.\n${await change()}` };
      },
    }),

    defineTool({
      name: "navigate",
      description: "Open a page, and read it.",
      input: z.object({ page: z.enum(PAGES), tab: z.string().optional() }),
      effect: "change",
      run: (place, call) => go(call, { to: "navigate", ...place }),
    }),

    defineTool({
      name: "go_back",
      description: "Return to the page before, and read it.",
      input: z.object({}),
      effect: "change",
      run: (_, call) => go(call, { to: "go-back" }),
    }),

    defineTool({
      name: "highlight",
      description: "Scroll to something on screen and ring it for the user, also a control that you cannot operate.",
      input: z.object({
        target: z.string().describe("An anchor, a control's name or an action's name"),
        after: z.string().optional().describe("Where a name repeats: the anchor that it follows"),
      }),
      effect: "change",
      run: async (aim, call) => ({ text: (await ask(call, { to: "highlight", ...aim })).text }),
    }),
  ];
}
