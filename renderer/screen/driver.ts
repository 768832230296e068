import { create } from "zustand";

/** The agents that have used this window in their present turn. */
export const useDrivers = create<string[]>(() => []);
