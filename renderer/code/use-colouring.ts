import { useEffect, useState } from "react";
import { keepRecent } from "../ui/keep-recent.ts";
import type { Colouring, Passage } from "./passage.ts";

/** Passages scrolled out of view and back keep their colours without a flash. */
const KEPT_COLOURINGS = 200;

interface Job {
  passage: Passage;
  done(colouring: Colouring): void;
}

const kept = new Map<string, Colouring>();
/** By passage, so that a streaming one waits here once, with its newest text. */
const waiting = new Map<string, Job>();
let current: Job | undefined;
let worker: Worker | undefined;

function work(): void {
  const [next] = waiting;
  if (current || !next) return;
  waiting.delete(next[0]);
  current = next[1];
  worker ??= startWorker();
  worker.postMessage(current.passage);
}

function startWorker(): Worker {
  const started = new Worker(new URL("./highlight.worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data }: MessageEvent<Colouring>) => {
    current?.done(data);
    current = undefined;
    work();
  };
  // It could not be fetched while the host was away. The next passage starts another.
  started.onerror = () => {
    worker = current = undefined;
  };
  return started;
}

/** Colours come from a worker, so no grammar can stall the window. Until they arrive, the text is plain. */
export function useColouring({ source, index, language, text }: Passage): Colouring | undefined {
  const [colouring, setColouring] = useState(() => kept.get(`${language}\n${text}`));

  useEffect(() => {
    if (!language) return;
    const key = `${source} ${index}`;
    const done = (fresh: Colouring) => {
      keepRecent(kept, KEPT_COLOURINGS, `${language}\n${text}`, fresh);
      setColouring(fresh);
    };
    waiting.set(key, { passage: { source, index, language, text }, done });
    work();
    return () => void waiting.delete(key);
  }, [source, index, language, text]);

  return colouring;
}
