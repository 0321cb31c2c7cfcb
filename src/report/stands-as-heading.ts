import { LIST_MARKER, textBefore } from "./lines.ts";
import type { Span } from "./span.ts";
import { HEADING_MODIFIERS, type HeadingKind } from "./vocabulary/headings.ts";
import { BODY_WORDS, MODALITY_WORDS, OPENERS, UNFINISHED_AFTER } from "./vocabulary/words.ts";

/** Words of the heading table that may be a heading. */
export interface Phrase extends Span {
  kind: HeadingKind;
  written: string;
  /** Whether it holds one of the main heading words. */
  isMain: boolean;
}

/** What parts a phrase from the text after it. */
export type Closing = "colon" | "line" | "dash" | "none";

interface Surroundings {
  closing: Closing;
  /** Where the closing ends. */
  end: number;
  /** False for a report in lower case throughout. */
  hasCapitals: boolean;
  /** Whether the text before it is a history or the like, which is often cut off in mid-sentence. */
  followsHeader: boolean;
}

/** Whether the phrase stands as a heading, rather than as words of a sentence. The weaker its closing, the more it takes. */
export function standsAsHeading(plain: string, phrase: Phrase, { closing, end, ...around }: Surroundings): boolean {
  const { kind, isMain } = phrase;
  const { line, word } = textBefore(plain, phrase.start);
  const isUpper = phrase.written === phrase.written.toUpperCase();
  const isCapital = /^\p{Lu}/u.test(plain.slice(phrase.start, phrase.start + 1)) || !around.hasCapitals;
  const standsOut = isUpper && /\p{Ll}/u.test(word);
  const isUnfinished = UNFINISHED_AFTER.has(word.toLowerCase());
  const followsOn = isUnfinished || HEADING_MODIFIERS.has(word.toLowerCase());
  const opensLine = /^[\W_]*$/.test(line) || (isUpper && line.trimStart().replace(LIST_MARKER, "") === "");
  const opensSentence = /(?:[.!?:*=_\]]["')]?[\s,]*|\S,+|\s\s|\t)$/.test(line) && !/^\s*\d{1,2}[.)]\s*$/.test(line);
  const hasFullStop = plain[phrase.end] === ".";

  if (closing === "colon") {
    if (opensLine || opensSentence) return isCapital || !followsOn;
    return standsOut ? isMain || !isUnfinished : isMain && isCapital && !followsOn;
  }
  const isWrapped = word !== "" && !standsOut && (followsOn || !isCapital);
  if (closing === "line") {
    if (!opensLine) return isMain && isUpper && opensSentence && !hasFullStop;
    if (kind === "technique-field") return false;
    if (hasFullStop) return isMain && isCapital && word === "";
    return !isWrapped || (isMain && isCapital && (around.followsHeader || (!isUpper && !isUnfinished)));
  }
  if (!isCapital || isWrapped || !(opensLine || opensSentence || standsOut)) return false;
  if (closing === "dash") return isMain || (opensLine && kind !== "technique-field");
  const mayFollowWord = standsOut || (!hasFullStop && (kind === "findings" || kind === "impression"));
  if (word !== "" && !mayFollowWord) return false;
  return (isMain || (isUpper && kind === "exam")) && opensStatement(plain.slice(end, end + 60), phrase);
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
