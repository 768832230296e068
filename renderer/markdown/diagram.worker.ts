import { initialize, render } from "mermaid";
import type { Drawing, Sketch } from "./draw-diagram.ts";

/** Cream and cocoa, as in tokens.css, which an image cannot read. */
const LIGHT = {
  background: "#f9f4eb",
  mainBkg: "#fffefc",
  nodeBorder: "#715f52",
  lineColor: "#715f52",
  noteBkgColor: "#fbf0d5",
};
const DARK = {
  background: "#191411",
  mainBkg: "#312823",
  nodeBorder: "#a9988a",
  lineColor: "#a9988a",
  noteBkgColor: "#332814",
  noteTextColor: "#f2e8dc",
};

async function draw({ text, dark }: Sketch): Promise<Drawing> {
  initialize({
    securityLevel: "stricter",
    theme: dark ? "redux-dark-color" : "redux-color",
    themeVariables: { ...(dark ? DARK : LIGHT), strokeWidth: 1, dropShadow: "none" },
    secure: ["theme", "themeVariables", "themeCSS"],
  });
  const { svg, width, height } = await render("diagram", text);
  return { address: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}

self.onmessage = async ({ data }: MessageEvent<Sketch>) => self.postMessage(await draw(data).catch(() => null));
