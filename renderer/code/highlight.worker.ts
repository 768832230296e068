import { createCssVariablesTheme, createHighlighterCore, type GrammarState } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import { type BundledLanguage, bundledLanguages } from "shiki/langs";
import { keepRecent } from "../ui/keep-recent.ts";
import type { Colouring, Passage } from "./passage.ts";

/** A longer line is minified code or data, where colour costs seconds and helps nobody. */
const MAX_LINE_CHARS = 1000;
/** A grammar is compiled as its first line is read. On a busy machine that outlasts the usual half second. */
const MAX_LINE_MS = 10_000;
/** Enough for every passage on screen to hand its state to the next. */
const KEPT_STATES = 200;

const theme = createCssVariablesTheme({ variablePrefix: "--code-" });
const ready = createHighlighterCore({ themes: [theme], engine: createJavaScriptRegexEngine({ forgiving: true }) });
const endStates = new Map<string, GrammarState | undefined>();

const isLanguage = (name: string): name is BundledLanguage => Object.hasOwn(bundledLanguages, name);

async function colour({ source, index, language, text }: Passage): Promise<Colouring> {
  if (!isLanguage(language)) return [];
  const highlighter = await ready;
  if (!highlighter.getLoadedLanguages().includes(language)) await highlighter.loadLanguage(bundledLanguages[language]);

  const { tokens, grammarState } = highlighter.codeToTokens(text, {
    lang: language,
    theme,
    tokenizeMaxLineLength: MAX_LINE_CHARS,
    tokenizeTimeLimit: MAX_LINE_MS,
    grammarState: endStates.get(`${source} ${language} ${index - 1}`),
  });
  keepRecent(endStates, KEPT_STATES, `${source} ${language} ${index}`, grammarState);
  return tokens.map((line) => line.map(({ content, color }) => ({ length: content.length, color })));
}

// Code whose grammar cannot be loaded stays plain.
self.onmessage = async ({ data }: MessageEvent<Passage>) => self.postMessage(await colour(data).catch(() => []));
