import { inert } from "../../app/contract/visible.ts";

/** One of the host's sentences, which put commands in backticks. */
export function Sentence({ text }: { text: string }) {
  return [...inert(text).matchAll(/`([^`]*)`|[^`]+/g)].map(({ 0: plain, 1: command, index }) =>
    command === undefined ? (
      plain
    ) : (
      <code key={index} className="rounded-sm bg-hover px-1 font-mono text-xs">
        {command}
      </code>
    ),
  );
}
