import { stem } from "../../coref/terms.ts";
import type { Finding } from "../findings.ts";
import { isPart, organsContradict } from "../places.ts";
import { sizesAgree } from "../size.ts";
import { familyOf } from "../statement/naming.ts";
import { levelsOf } from "../statement/site.ts";
import { SIDE_WORDS } from "../vocabulary/body.ts";
import { textsOf, wordsOf } from "../words.ts";

/** What each thing that two findings share adds to their likeness. */
export const WEIGHTS = { nothing: 0.5, word: 0.5, organ: 1, part: 1, head: 2, size: 3 };

/** Shorter words, such as articles, say nothing of a finding. */
const SHORTEST_WORD = 4;

/** A finding as it is compared, sides apart. */
export interface Look {
  finding: Finding;
  heads: string[];
  parts: string[];
  words: Set<string>;
}

export function lookOf(finding: Finding): Look {
  const { statements, family, places, observation } = finding;
  const site = observation.site ?? "";
  const words = [...statements.flatMap((statement) => statement.words), ...textsOf(wordsOf(site))];
  return {
    finding,
    heads: [
      ...new Set([family, ...statements.flatMap(({ isPronoun, wording }) => (isPronoun ? [] : familyOf(wording)))]),
    ],
    parts: [...places.filter(isPart).map(({ name }) => name.replace(/^(?:left|right) /, "")), ...levelsOf(site)],
    words: new Set(words.filter((word) => word.length >= SHORTEST_WORD && !SIDE_WORDS.has(word)).map(stem)),
  };
}

/** How alike two findings are in their place, and in all. Both are 0 where they cannot be one. */
export function likeness(a: Look, b: Look): { place: number; all: number } {
  const [one, other] = [a.finding, b.finding];
  if (one.observation.kind !== other.observation.kind || organsContradict(one.organs, other.organs))
    return { place: 0, all: 0 };
  const share = (here: readonly string[], there: readonly string[]) => here.some((item) => there.includes(item));
  const place =
    WEIGHTS.nothing +
    (share(one.organs, other.organs) ? WEIGHTS.organ : 0) +
    (share(a.parts, b.parts) ? WEIGHTS.part : 0);
  const [size, otherSize] = [one.observation.sizeMm, other.observation.sizeMm];
  const isSized = size.length > 0 && otherSize.length > 0;
  if (isSized && !sizesAgree(size, otherSize)) return { place, all: place };
  const words = [...a.words].filter((word) => b.words.has(word)).length;
  return {
    place,
    all: place + words * WEIGHTS.word + (share(a.heads, b.heads) ? WEIGHTS.head : 0) + (isSized ? WEIGHTS.size : 0),
  };
}
