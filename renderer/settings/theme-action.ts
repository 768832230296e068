import * as z from "zod/mini";
import { declare, type ScreenAction } from "../actions/declarations.ts";
import { setTheme, type Theme, useTheme } from "./theme.ts";

export const themeAction = (): ScreenAction<Theme> => ({
  name: "theme",
  description: "Theme",
  input: z.enum(["system", "light", "dark"]),
  value: useTheme.getState(),
  run: setTheme,
});

// The whole window shows the theme, so it is offered on every page.
declare(themeAction, document.body);
