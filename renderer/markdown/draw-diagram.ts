import { keepRecent } from "../ui/keep-recent.ts";

/** A layout that takes longer is given up, so that it holds up no other. */
const TIMEOUT_MS = 20_000;
/** Diagrams scrolled out of view and back keep their size, so the text around them holds still. */
const KEPT_DRAWINGS = 40;

export interface Sketch {
  text: string;
  dark: boolean;
}

export interface Drawing {
  address: string;
  width: number;
  height: number;
}

const kept = new Map<string, Drawing>();
const keyOf = ({ text, dark }: Sketch) => `${dark}\n${text}`;
let queue: Promise<unknown> = Promise.resolve();
let worker: Worker | undefined;

export const drawnBefore = (sketch: Sketch) => kept.get(keyOf(sketch));

function askWorker(sketch: Sketch): Promise<Drawing | null> {
  worker ??= new Worker(new URL("./diagram.worker.ts", import.meta.url), { type: "module" });
  const { promise, resolve } = Promise.withResolvers<Drawing | null>();
  const giveUp = () => {
    worker?.terminate();
    worker = undefined;
    resolve(null);
  };
  const timer = setTimeout(giveUp, TIMEOUT_MS);
  worker.onerror = giveUp;
  worker.onmessage = ({ data }) => resolve(data);
  worker.postMessage(sketch);
  return promise.finally(() => clearTimeout(timer));
}

/** Mermaid runs in a worker, so no diagram can stall the window. Null if it cannot be drawn. */
export function drawDiagram(sketch: Sketch): Promise<Drawing | null> {
  const drawn = queue.then(async () => {
    const drawing = drawnBefore(sketch) ?? (await askWorker(sketch));
    if (drawing) keepRecent(kept, KEPT_DRAWINGS, keyOf(sketch), drawing);
    return drawing;
  });
  queue = drawn;
  return drawn;
}
