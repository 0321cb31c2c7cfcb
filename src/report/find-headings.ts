import { HEADING_WORDS, type HeadingTable, headingWord, respell } from "./heading-table.ts";
import { LIST_MARKER, textBefore } from "./lines.ts";
import type { Span } from "./span.ts";
import { HEADING_MODIFIERS, HEADING_PREFIXES, type HeadingKind, MAIN_HEADING_WORDS } from "./vocabulary/headings.ts";
import { BODY_WORDS, MODALITY_WORDS, OPENERS, UNFINISHED_AFTER } from "./vocabulary/words.ts";

/** A heading with its colon and any stars or rules around it. */
export interface Heading extends Span {
  kind: HeadingKind;
}

interface Word extends Span {
  key: string;
}

/** Words of the table that may be a heading. */
interface Phrase extends Heading {
  written: string;
  isMain: boolean;
}

type Closing = "colon" | "line" | "dash" | "none";

const MAX_PREFIX_WORDS = 6;
const DECORATION = /[\s*#=_~<>[\]|+-]/;
const TAIL = String.raw`(?:\(s\))?(?: {0,2}#? ?\d{1,2}(?![\d.)]))?(?: {0,2}\([^()\n]{1,60}\))?`;
const END_OF_LINE = String.raw`[ \t*#=_~<>\]|+-]{0,100}(?=[\r\n]|$)`;
const CLOSINGS: [Closing, RegExp][] = [
  ["colon", new RegExp(String.raw`${TAIL}[ \t*_\]]{0,6}[:：](?:[:*_]{1,6}|-(?=\s))?`, "y")],
  ["line", new RegExp(`${TAIL}[.;]?${END_OF_LINE}`, "y")],
  ["dash", /[ \t]{0,3}(?:[-–—=]{1,3}[ \t]|[-–—](?=[A-Z\d])|[*\]]{1,6}|;)/y],
  ["none", /[.,]?(?=[\s,]|(?<=[.,])\w)/y],
];
/** Who added it and when: *ADDENDUM #2 by Dr Lee on 3/12/2025 14:05:*, *Addendum begins*. */
const ADDENDUM_STAMP = new RegExp(
  String.raw`[ ,(-]{1,3}(?:(?:begins|starts?|report|to (?:the )?(?:final )?report)\b|(?:(?:(?:signed|dictated|added|created) )?(?:by|on|at)\b|dated?\b|no\. ?\d|#? ?\d{1,4}[ /.-]+\d|#\d)(?:[^\r\n:]|(?<=\d):(?=\d)){0,80}?(?=:(?!\d)|(?<![a-z]{4}\.)${END_OF_LINE}))(?::|${END_OF_LINE})`,
  "iy",
);

/** The headings of an `indexable` text, in order. */
export function findHeadings(plain: string, table: HeadingTable): Heading[] {
  const words = wordsOf(plain, table);
  const hasCapitals = /\p{Lu}/u.test(plain);
  const headings: Heading[] = [];
  for (const at of words.keys()) {
    const floor = headings.at(-1)?.end ?? 0;
    if ((words[at]?.start ?? 0) < floor) continue;
    for (const phrase of phrasesAt(plain, words, at, table)) {
      const closed = closingOf(plain, phrase);
      if (!closed) continue;
      const prefixed = closed.closing === "none" ? phrase.start : prefixStart(plain, words, at, phrase);
      const start = [prefixed, phrase.start].find(
        (from) => from >= floor && isHeading(plain, { ...phrase, start: from }, { ...closed, hasCapitals }),
      );
      if (start === undefined) continue;
      headings.push({ kind: phrase.kind, start: withDecoration(plain, start, floor), end: closed.end });
      break;
    }
  }
  return headings;
}

function wordsOf(plain: string, table: HeadingTable): Word[] {
  return Array.from(plain.matchAll(HEADING_WORDS), ({ 0: word, index: start }) => {
    const end = start + word.length;
    const key = headingWord(word);
    const mayBeMisspelt = !table.starts.has(key) && /^ ?(?:[:\r\n]|$)/.test(plain.slice(end, end + 2));
    return { start, end, key: mayBeMisspelt ? respell(key) : key };
  });
}

/** The table's phrases that start at a word, longest first. */
function phrasesAt(plain: string, words: readonly Word[], at: number, table: HeadingTable): Phrase[] {
  const phrases: Phrase[] = [];
  const start = words[at]?.start ?? 0;
  const keys: string[] = [];
  for (let next = at, word = words[at]; word; word = words[++next]) {
    keys.push(word.key);
    if (!table.starts.has(keys.join(" ")) || (next > at && !areJoined(plain, words[next - 1], word))) break;
    const kind = table.kinds.get(keys.join(" "));
    const isMain = keys.some((key) => MAIN_HEADING_WORDS.has(key));
    if (kind) phrases.unshift({ kind, start, end: word.end, written: plain.slice(start, word.end), isMain });
  }
  return phrases;
}

function areJoined(plain: string, first: Span | undefined, second: Span | undefined): boolean {
  return (
    !!first &&
    !!second &&
    /^[ _,-]{0,2}$/.test(plain.slice(first.end, second.start)) &&
    plain[first.end] + (plain[first.end + 1] ?? "") !== ",,"
  );
}

function closingOf(plain: string, phrase: Phrase): { closing: Closing; end: number } | undefined {
  const stamp: [Closing, RegExp][] = phrase.kind === "addendum" ? [["colon", ADDENDUM_STAMP]] : [];
  for (const [closing, pattern] of [...CLOSINGS.slice(0, 2), ...(phrase.isMain ? stamp : []), ...CLOSINGS.slice(2)]) {
    pattern.lastIndex = phrase.end;
    if (pattern.test(plain)) return { closing, end: pattern.lastIndex };
  }
  return undefined;
}

/** Where *CT ABDOMEN FINDINGS* starts. Words that follow another heading's colon are that heading's text. */
function prefixStart(plain: string, words: readonly Word[], at: number, phrase: Phrase): number {
  let first = at;
  while (at - first < MAX_PREFIX_WORDS && areJoined(plain, words[first - 1], words[first])) {
    const word = words[first - 1];
    const written = word ? plain.slice(word.start, word.end).toLowerCase() : "";
    const isPrefix =
      [BODY_WORDS, MODALITY_WORDS, HEADING_PREFIXES].some((set) => set.has(written)) || word?.key === "and";
    if (!isPrefix || (!phrase.isMain && phrase.kind !== "findings-or-exam")) break;
    first--;
  }
  const start = words[first]?.start ?? phrase.start;
  const opens =
    /(?:^[\W_]*|[.,]\s*)$/.test(textBefore(plain, start).line) &&
    !/^(?:the|of|and)\b/i.test(plain.slice(start, start + 4));
  return opens ? start : phrase.start;
}

/** Whether the phrase stands as a heading, rather than as words of a sentence. */
function isHeading(
  plain: string,
  phrase: Phrase,
  how: { closing: Closing; end: number; hasCapitals: boolean },
): boolean {
  const { line, word } = textBefore(plain, phrase.start);
  const isUpper = phrase.written === phrase.written.toUpperCase();
  const isCapital = /^\p{Lu}/u.test(plain.slice(phrase.start, phrase.start + 1)) || !how.hasCapitals;
  const standsOut = isUpper && /\p{Ll}/u.test(word);
  const followsOn = UNFINISHED_AFTER.has(word.toLowerCase()) || HEADING_MODIFIERS.has(word.toLowerCase());
  const opensLine = /^[\W_]*$/.test(line) || (isUpper && line.trimStart().replace(LIST_MARKER, "") === "");
  const opensSentence = /(?:[.!?:*=_\]]["')]?[\s,]*|\S,+|\s\s|\t)$/.test(line) && !/^\s*\d{1,2}[.)]\s*$/.test(line);

  if (how.closing === "colon") {
    if (opensLine || opensSentence) return isCapital || !followsOn;
    return standsOut
      ? !UNFINISHED_AFTER.has(word) || phrase.isMain
      : phrase.isMain && isCapital && !followsOn && word !== "";
  }
  const isWrapped = word !== "" && !standsOut && (followsOn || !isCapital);
  if (how.closing === "line") {
    if (!opensLine) return phrase.isMain && isUpper && opensSentence && plain[how.end - 1] !== ".";
    if (phrase.kind === "technique-field") return false;
    if (plain[phrase.end] === ".") return phrase.isMain && word === "" && isCapital;
    return !isWrapped || (isCapital && !isUpper && phrase.isMain && !UNFINISHED_AFTER.has(word.toLowerCase()));
  }
  if (!isCapital || isWrapped || !(opensLine || opensSentence || (standsOut && !followsOn))) return false;
  if (how.closing === "dash") return phrase.isMain || (opensLine && phrase.kind !== "technique-field");
  const mayFollowWord =
    standsOut || (plain[phrase.end] !== "." && (phrase.kind === "findings" || phrase.kind === "impression"));
  if (word !== "" && !mayFollowWord) return false;
  return (
    (phrase.isMain || (isUpper && phrase.kind === "exam")) && opensStatement(plain.slice(how.end, how.end + 60), phrase)
  );
}

/** After a heading with no colon. *FINDINGS ARE CONSISTENT WITH* and *Comparison CT shows* are sentences. */
function opensStatement(after: string, { written, kind }: Phrase): boolean {
  const next = after.replace(/^[\s,]+/, "");
  const word = /^\p{L}*/u.exec(next)?.[0] ?? "";
  if (/^1[.)]\s/.test(next) || (OPENERS.has(word.toLowerCase()) && /^\p{Lu}/u.test(word))) return true;
  if (written !== written.toUpperCase()) return /^\p{Lu}\p{Ll}+ \p{Ll}/u.test(next) && kind !== "comparison";
  if (/^(?:\p{Lu}\p{Ll}|A \p{Ll}|\p{Lu}+ \p{Ll}|\d+.year)/u.test(next) || /^(?:\t| {2})/.test(after)) return true;
  const isLabel =
    /^[A-Z /]{2,40}:/.test(next) && (BODY_WORDS.has(word.toLowerCase()) || MODALITY_WORDS.has(word.toLowerCase()));
  return (
    isLabel || (kind === "impression" && !UNFINISHED_AFTER.has(word.toLowerCase()) && !/^(?:UPON|ALONG)$/.test(word))
  );
}

function withDecoration(plain: string, start: number, floor: number): number {
  const { line } = textBefore(plain, start);
  if (line.trimStart().replace(LIST_MARKER, "") === "") return Math.max(floor, start - line.length);
  let from = start;
  while (from > floor && start - from < line.length && DECORATION.test(plain[from - 1] ?? "")) from--;
  return from;
}
