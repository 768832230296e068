import { create } from "zustand";
import { recall, remember } from "../ui/remembered.ts";

/** How an agent may show things in this window. */
export const useShowing = create(() => recall("showing", { ring: true, pointer: true }));

useShowing.subscribe((showing) => remember("showing", showing));

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
