import { useState } from "react";
import * as z from "zod/mini";
import { useScreenAction } from "../actions/use-screen-action.ts";

/** The props of a `Tabs.Root` whose tabs the palette and the agent can choose too. */
export function useTabs(names: string[], first: string) {
  const [value, choose] = useState(first);
  const { ref, run } = useScreenAction({ name: "tab", description: "Tab", input: z.enum(names), value, run: choose });
  return { ref, value, onValueChange: run };
}
