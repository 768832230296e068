import { EventEmitter } from "node:events";
import type { AddRepresentationOptions, MenuItemConstructorOptions } from "electron";
import { afterReady, demand, notify, strict } from "./rules.ts";

class NativeImage {
  hasPixels = false;

  addRepresentation({ dataURL }: AddRepresentationOptions): void {
    demand(dataURL?.startsWith("data:image/png;base64,"), "an image must be a PNG");
    this.hasPixels = true;
  }
}

export const nativeImage = strict("nativeImage", { createEmpty: () => new NativeImage() });
export const trays = new Set<Tray>();

export class Tray extends EventEmitter {
  menu: MenuItemConstructorOptions[] = [];

  constructor(image: NativeImage) {
    super();
    afterReady("Tray");
    demand(image.hasPixels, "a tray icon needs an image");
    trays.add(this);
  }

  setToolTip = () => demand(trays.has(this), "the tray was destroyed");
  destroy = () => void trays.delete(this);

  setContextMenu(menu: MenuItemConstructorOptions[]): void {
    this.menu = menu;
    notify({ type: "tray" });
  }
}
