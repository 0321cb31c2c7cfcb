import type { Qualifier } from "../observation.ts";
import {
  AFTER_PREDICATE,
  GRADE,
  LINKING,
  LONGEST_QUALIFIER_WORDS,
  NAMED_BY_CALIBRE,
  QUALIFIERS,
} from "../vocabulary/qualifiers.ts";
import { textsOf, wordsOf } from "../words.ts";
import type { Excerpt } from "./excerpt.ts";
import type { Naming } from "./naming.ts";

const FIRST_WORDS = new Set([...QUALIFIERS.keys()].flatMap((phrase) => phrase.split(" ", 1)));

/** A qualifier in a run of words. `start` and `end` count words. */
export interface QualifierMatch {
  start: number;
  end: number;
  qualifier: Qualifier;
}

/** The qualifiers among a mention's words. */
export function findQualifiers(words: readonly string[]): QualifierMatch[] {
  const matches: QualifierMatch[] = [];
  for (let at = 0; at < words.length; ) {
    const match = qualifierAt(words, at);
    if (match) matches.push(match);
    at = match?.end ?? at + 1;
  }
  return matches;
}

function qualifierAt(words: readonly string[], start: number): QualifierMatch | null {
  if (words[start] === "not" || words[start] === "non") {
    const denied = qualifierAt(words, start + 1);
    const qualifier = denied && { ...denied.qualifier, value: `not ${denied.qualifier.value}` };
    if (qualifier)
      return { start, end: denied.end, qualifier: QUALIFIERS.get(`non${denied.qualifier.value}`) ?? qualifier };
  }
  if (!FIRST_WORDS.has(words[start] ?? "")) return null;
  for (let end = Math.min(words.length, start + LONGEST_QUALIFIER_WORDS); end > start; end--) {
    const qualifier = QUALIFIERS.get(words.slice(start, end).join(" "));
    if (!qualifier) continue;
    const upper = words[end] === "to" ? qualifierAt(words, end + 1) : null;
    const degree = words[end - 1]?.endsWith("ly") ? qualifierAt(words, end) : null;
    const second = upper ?? degree;
    if (!second) return { start, end, qualifier };
    // "Mild to moderate" is one value, and a "minimally displaced" fracture is not a minimal one.
    const value = `${upper ? `${qualifier.value} to` : words[end - 1]} ${second.qualifier.value}`;
    return { start, end: second.end, qualifier: { kind: second.qualifier.kind, value } };
  }
  return null;
}

/** A mention's qualifiers, but for those that are part of its name or place: *small* bowel obstruction. */
export function qualifiersInMention(words: readonly string[], naming: Naming | null, isNegative: boolean): Qualifier[] {
  const name = ` ${naming?.concept.name.replaceAll("-", " ")} `;
  return findQualifiers(words).flatMap(({ start, end, qualifier }): Qualifier[] => {
    const isInTerm =
      naming && naming.start <= start && end <= naming.end && (end === naming.end || start > naming.start);
    const isInName = [qualifier.value, words.slice(start, end).join(" ")].some((form) => name.includes(` ${form} `));
    const isInPlace = NAMED_BY_CALIBRE.test(words.slice(start, end + 1).join(" "));
    if (isInTerm || isInName || isInPlace) return [];
    return [isNegative && qualifier.kind === "severity" ? { ...qualifier, kind: "extent" } : qualifier];
  });
}

/** What the rest of the sentence says of the finding: *is calcified*, *grade 2*. */
export function qualifiersAround({ text, after, predicate, mention }: Excerpt): Qualifier[] {
  const grade = GRADE.exec(`${text} ${after}`)?.[1];
  const qualifiers = mention.kind === "device" ? [] : predicated(textsOf(wordsOf(predicate)));
  if (grade) qualifiers.push({ kind: "severity", value: `grade ${grade.toUpperCase()}` });
  return qualifiers;
}

function predicated(words: readonly string[]): Qualifier[] {
  const qualifiers: Qualifier[] = [];
  for (let at = 0; at < words.length; ) {
    const match = qualifierAt(words, at);
    if (match && AFTER_PREDICATE.has(words[match.end] ?? "")) qualifiers.push(match.qualifier);
    else if (!LINKING.has(words[at] ?? "")) break;
    at = match?.end ?? at + 1;
  }
  return qualifiers;
}
