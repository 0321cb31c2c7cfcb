import type { Naming } from "./naming.ts";
import type { Qualifier } from "./observation.ts";
import type { Passage } from "./passage.ts";
import { isPart, isRegion, type PlaceMatch } from "./places.ts";
import { findQualifiers } from "./qualifiers.ts";
import type { Site } from "./site.ts";
import { findMeasurements } from "./size.ts";
import { POSITIONS, SIDE_WORDS, TISSUES } from "./vocabulary/body.ts";
import { ARTICLES, CONJUNCTIONS, PREFIXES, PREPOSITIONS } from "./vocabulary/grammar.ts";
import {
  LIMITING,
  LIMITING_A_LIST,
  LIMITING_AFTER,
  NOT_LIMITING,
  OTHERWISE,
  QUALIFIERS,
} from "./vocabulary/qualifiers.ts";
import { textsOf, tidy, wordsOf } from "./words.ts";

const HARMLESS = [NOT_LIMITING, ARTICLES, CONJUNCTIONS, PREFIXES, PREPOSITIONS, SIDE_WORDS];

/** The words that limit a negative, beyond its qualifiers: the *new* of *no new nodule*. */
export function findLimits(
  passage: Passage,
  mention: { words: readonly string[]; places: readonly PlaceMatch[]; naming: Naming | null },
): Qualifier[] {
  const { words, places, naming } = mention;
  const explained = [...places, ...findQualifiers(words)];
  const within = words.filter((word, at) => {
    if (explained.some(({ start, end }) => start <= at && at < end) || naming?.concept.name.includes(word))
      return false;
    if (LIMITING.has(word)) return true;
    // An unknown finding keeps all its words in its name, so they do not limit it.
    if (!naming || (naming.start <= at && at < naming.end)) return false;
    return /\p{L}/u.test(word) && !HARMLESS.some((harmless) => harmless.has(word));
  });
  const { text, before, after, attributes } = passage;
  const previous = wordsOf(before).at(-1)?.text ?? "";
  const lengths = [text, ...attributes.flatMap((attribute) => (attribute.kind === "size" ? attribute.text : []))];
  const following = LIMITING_AFTER.exec(after)?.[0];
  return [
    LIMITING.has(previous) || QUALIFIERS.has(previous) ? previous : undefined,
    (LIMITING_A_LIST.exec(before) ?? OTHERWISE.exec(before))?.[1],
    ...within,
    ...(following
      ? [following]
      : lengths.flatMap((part) => findMeasurements(part).map((at) => part.slice(at.start, at.end)))),
  ].flatMap((value) => (value ? { kind: "extent" as const, value: tidy(value) } : []));
}

/** Whether a negative at this site leaves the finding possible somewhere else. */
export function siteLimits(site: Site, naming: Naming | null): boolean {
  const words = textsOf(wordsOf(site.text));
  const organ = naming?.concept.organ;
  if (site.places.length === 0) return site.source !== "subheading";
  const isOwn = (word: string) => site.places.some(({ name }) => name.includes(word));
  if (words.some((word) => (LIMITING.has(word) || POSITIONS.has(word)) && !isOwn(word))) return true;
  return site.places.some((place) => {
    if (isRegion(place) || TISSUES.has(place.name) || naming?.onlyAt.some((name) => name.endsWith(place.name)))
      return false;
    if (site.source === "mention" && naming?.concept.name.includes(place.name)) return false;
    return organ ? isPart(place) && site.source !== "term" : site.source !== "term" && naming !== null;
  });
}
