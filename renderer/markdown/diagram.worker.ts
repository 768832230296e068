import { initialize, render } from "mermaid";
import type { Drawing, Sketch } from "./draw-diagram.ts";

async function draw({ text, dark }: Sketch): Promise<Drawing> {
  initialize({
    securityLevel: "stricter",
    theme: dark ? "redux-dark-color" : "redux-color",
    secure: ["theme", "themeVariables", "themeCSS"],
  });
  const { svg, width, height } = await render("diagram", text);
  return { address: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}

self.onmessage = async ({ data }: MessageEvent<Sketch>) => self.postMessage(await draw(data).catch(() => null));
