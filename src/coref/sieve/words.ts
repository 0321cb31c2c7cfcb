import type { Span } from "../../report/span.ts";
import type { Term, Terms } from "../terms.ts";

export interface Word extends Span {
  /** Lower case. */
  text: string;
  /** What the known phrase that it is part of can mean. */
  terms: readonly Term[];
  /** Whether that phrase runs on from the word before, or a hyphen joins the two. */
  bound: boolean;
}

/** A run of a sentence's words. `to` is exclusive. */
export interface Phrase {
  from: number;
  to: number;
}

/** The words, numbers and punctuation of a span of an `indexable` text. */
export function wordsOf(plain: string, span: Span, terms: Terms): Word[] {
  const found = plain.slice(span.start, span.end).matchAll(/\p{L}+|\d+(?:\.\d+)?|\S/gu);
  const words = Array.from(found, ({ 0: text, index }): Word => {
    const start = span.start + index;
    const bound = isJoiner(plain, start) || isJoiner(plain, start - 1);
    return { start, end: start + text.length, text: text.toLowerCase(), terms: [], bound };
  });
  for (const match of terms.find(textsOf(words))) {
    for (const [at, word] of words.slice(match.start, match.end).entries()) {
      word.terms = match.terms;
      word.bound ||= at > 0;
    }
  }
  return words;
}

/** A hyphen or apostrophe inside a word: *L4-5*, *Baker's*. */
function isJoiner(plain: string, at: number): boolean {
  return at > 0 && /^\w[-'’]\w/.test(plain.slice(at - 1, at + 2));
}

export function textsOf(words: readonly Word[]): string[] {
  return words.map(({ text }) => text);
}

export function spanOf(words: readonly Word[]): Span {
  return { start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 };
}

export function isPlace({ terms }: Word): boolean {
  return terms.some(({ kind }) => kind === "anatomy");
}
