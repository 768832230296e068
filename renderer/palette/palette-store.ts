import { create } from "zustand";

/** Not an overlay: it opens over a page, whose actions it lists. */
export const usePaletteOpen = create(() => false);

export const togglePalette = () => usePaletteOpen.setState((open) => !open);
export const closePalette = () => usePaletteOpen.setState(false);
