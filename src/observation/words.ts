import type { Span } from "../report/span.ts";

/** A run of letters or of digits, or a mark, in lower case. Its span is in the text that it was cut from. */
export interface Word extends Span {
  text: string;
}

const WORD = /\p{L}+|\p{N}+|[,/.;:()]/gu;

/** Hyphens and apostrophes only separate words, as they do in the lexicon's phrases. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (let match = WORD.exec(text); match; match = WORD.exec(text)) {
    words.push({ text: match[0].toLowerCase(), start: match.index, end: WORD.lastIndex });
  }
  return words;
}

export function textsOf(words: readonly Word[]): string[] {
  return words.map(({ text }) => text);
}

/** The text with spaces in place of the spans, which are in order. */
export function blank(text: string, spans: readonly Span[]): string {
  let result = "";
  for (const { start, end } of spans) {
    result += text.slice(result.length, Math.max(0, start));
    result = result.padEnd(Math.min(end, text.length));
  }
  return result + text.slice(result.length);
}

/** Words as they are shown: on one line, without an article, and in lower case but for abbreviations and levels. */
export function tidy(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const shouted = line === line.toUpperCase();
  return line
    .replace(/\p{L}[\p{L}\p{N}]*/gu, (word) =>
      /\d/.test(word) || (!shouted && /^.+\p{Lu}/u.test(word)) ? word : word.toLowerCase(),
    )
    .replace(/^(?:an?|the|any) (?=.)/, "");
}
