import { hash } from "node:crypto";

/** Local servers take any key, so people give them words: "ollama", "x", "sk-no-key-required". Those are not secrets. */
const MIN_RANDOM_KEY_CHARS = 12;
const MIN_PASSPHRASE_CHARS = 24;

export type Secrets = ReturnType<typeof createSecrets>;

export interface TextSink {
  write(text: string): void;
  end(): void;
}

/** Keeps known keys out of text. A key that was known once stays masked after it is replaced or removed. */
export function createSecrets() {
  const sources: (() => string[])[] = [];
  const seen = new Set<string>();
  /** By each spelling of each key. */
  const masks = new Map<string, string>();
  let pattern: RegExp | undefined;

  function learn() {
    for (const key of sources.flatMap((source) => source())) {
      if (seen.has(key) || !looksSecret(key)) continue;
      seen.add(key);
      // The same at every start, so that a conversation can tell two keys apart and one from itself.
      const mask = `[masked key ${hash("sha256", key).slice(0, 4)}]`;
      for (const spelling of spellingsOf(key)) masks.set(spelling, mask);
      const longestFirst = [...masks.keys()].sort((a, b) => b.length - a.length);
      pattern = new RegExp(longestFirst.map((spelling) => RegExp.escape(spelling)).join("|"), "g");
    }
  }

  function mask(text: string): string {
    learn();
    return pattern ? text.replace(pattern, (spelling) => masks.get(spelling) ?? "") : text;
  }

  /** Where the end of `text` could be the beginning of a key, never inside a whole one. */
  function undecidedFrom(text: string): number {
    let from = text.length;
    for (const key of masks.keys()) {
      const first = key.charAt(0);
      let at = text.indexOf(first, text.length - key.length + 1);
      while (at >= 0 && !key.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at >= 0) from = Math.min(from, at);
    }
    if (!pattern || from === text.length) return from;
    return text.matchAll(pattern).find(({ index, 0: key }) => index < from && index + key.length > from)?.index ?? from;
  }

  return {
    /** `source` is asked at each use, so its keys may change. */
    add(source: () => string[]): void {
      sources.push(source);
      learn();
    },

    mask,

    /** Masks text that comes in pieces, the same wherever they were cut. */
    masking(onText: (text: string) => void): TextSink {
      let held = "";
      const emit = (text: string) => text && onText(mask(text));
      return {
        write(piece) {
          learn();
          const text = held + piece;
          const from = undecidedFrom(text);
          held = text.slice(from);
          emit(text.slice(0, from));
        },
        end: () => void emit(held),
      };
    },

    /** A mask in `text`. Written back where its key was, it would destroy that key. */
    maskIn(text: string): string | undefined {
      return masks.values().find((mask) => text.includes(mask));
    },
  };
}

function looksSecret(key: string): boolean {
  const random = /\d/.test(key) || (/[a-z]/.test(key) && /[A-Z]/.test(key));
  return key.length >= (random ? MIN_RANDOM_KEY_CHARS : MIN_PASSPHRASE_CHARS);
}

/** As it is, in JSON, and in a URL. */
function spellingsOf(key: string): string[] {
  return [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key.toWellFormed())];
}
