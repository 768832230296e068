import { create } from "zustand";
import { recall, remember } from "../ui/remembered.ts";

export type Theme = "system" | "light" | "dark";

export const useTheme = create<Theme>(() => recall("theme", "system"));

export function setTheme(theme: Theme): void {
  useTheme.setState(theme);
  remember("theme", theme);
  document.documentElement.dataset.theme = theme;
}
