import { itemAt, remember } from "../../collections.ts";
import { bucket } from "./feature-words.ts";
import { DISTANCES, type FeatureTable, featuresOf, likeness, type Pair, pairFeatures } from "./pair-features.ts";
import type { Comparison, DescribedMention, KindedSpan, Profile, Profiler } from "./profile.ts";

/** A mention's candidates are this many nearest, and as many again of those further back that share a word or concept. */
const NEAREST_CANDIDATES = 48;

/** A mention (`first`) and an earlier one that it may refer to (`second`). */
export interface AntecedentPair extends Pair {
  likeness: number;
}

export interface CandidateSearch {
  /** How many near candidates a mention has, and how many far ones at most. */
  most: number;
  /** A far candidate shares one of these with the mention. */
  keysOf(profile: Profile): (number | string)[];
}

export const AMONG_MENTIONS: CandidateSearch = {
  most: NEAREST_CANDIDATES,
  keysOf: ({ roots, meaning }) => roots.concat(meaning.concepts),
};

/** Whether a mention opens its sentence, as a subject does, and whether the next one there explains it. */
function roleInSentence(profiles: readonly Profile[], at: number): number {
  const { sentence } = itemAt(profiles, at);
  const next = profiles[at + 1];
  const follower = next?.sentence === sentence ? 1 + Math.min(next.lead, 5) : 0;
  return 2 * follower + Number(profiles[at - 1]?.sentence !== sentence);
}

/** For each mention, the indices of the earlier ones that it may refer to: bounded, so that time stays linear. */
function candidatesOf(profiles: readonly Profile[], { most, keysOf }: CandidateSearch): number[][] {
  const byKey = new Map<number | string, number[]>();
  return profiles.map((profile, at) => {
    const from = Math.max(at - most, 0);
    const leaving = profiles[from - 1];
    for (const key of leaving ? keysOf(leaving) : []) {
      byKey.set(key, [...(byKey.get(key) ?? []).slice(1 - NEAREST_CANDIDATES), from - 1]);
    }
    const near: number[] = [];
    for (let index = from; index < at; index++) near.push(index);
    if (from === 0) return near;
    const related = new Set(keysOf(profile).flatMap((key) => byKey.get(key) ?? []));
    const far = [...related]
      .map((index) => ({ index, score: likeness(profile, itemAt(profiles, index)) }))
      .sort((a, b) => b.score - a.score || b.index - a.index)
      .slice(0, most);
    return [...far.map(({ index }) => index), ...near];
  });
}

const BEHIND = [0.01, 0.3, 0.7, 1.2, 2];
const NEIGHBOURS = [0.5, 1.5, 2.5];
const LIKENESSES = [-0.5, 0.01, 0.5, 1, 1.5, 2, 2.5, 3, 3.5];
const BEST_LIKENESSES = [0.5, 1, 1.5, 2, 3];

/** Members mostly find the same mentions, and then share the work of comparing them. */
function comparisonOf(mention: Profile, earlier: Profile): Comparison {
  return remember(mention.comparisons, earlier, () => ({
    score: likeness(mention, earlier),
    own: pairFeatures(mention, earlier),
  }));
}

/** The likeness of each antecedent's best match in each section, at `3 * antecedent + section`. */
function bestMatches(profiles: readonly Profile[], candidates: readonly number[][], rows: Comparison[][]): number[] {
  const matches = new Array<number>(3 * profiles.length).fill(Number.NEGATIVE_INFINITY);
  profiles.forEach(({ section }, first) => {
    const row = itemAt(rows, first);
    itemAt(candidates, first).forEach((second, at) => {
      matches[3 * second + section] = Math.max(matches[3 * second + section] ?? 0, itemAt(row, at).score);
    });
  });
  return matches;
}

/** How alike the mentions beside a pair are: lists are often restated in their order. */
function neighbours(profiles: readonly Profile[], first: number, second: number): number {
  if (second < 0 || first >= profiles.length || first - second <= 1) return 0;
  const a = itemAt(profiles, first);
  const b = itemAt(profiles, second);
  return 1 + bucket(a.comparisons.get(b)?.score ?? likeness(a, b), NEIGHBOURS);
}

/** A pair among the mention's other candidates. */
interface RankedPair {
  first: number;
  second: number;
  /** The likeness of this pair, of the mention's best candidate, and of the antecedent's best match in the section. */
  score: number;
  best: number;
  bestRival: number;
}

/** They follow the pair features. Stored models know them by their order, so none may move. */
const RANK_FEATURES: FeatureTable<RankedPair, readonly Profile[]> = {
  mentionDistance: ({ first, second }) => bucket(first - second, DISTANCES),
  likeness: ({ score }) => bucket(score, LIKENESSES),
  behindBestCandidate: ({ best, score }) => bucket(best - score, BEHIND),
  // An Impression seldom restates one finding twice.
  behindBestRival: ({ bestRival, score }) => bucket(bestRival - score, BEHIND),
  bestLikeness: ({ best }) => bucket(best, BEST_LIKENESSES),
  neighboursBefore: ({ first, second }, profiles) => neighbours(profiles, first - 1, second - 1),
  neighboursAfter: ({ first, second }, profiles) => neighbours(profiles, first + 1, second + 1),
  role: ({ first }, profiles) => roleInSentence(profiles, first),
  earlierRole: ({ second }, profiles) => roleInSentence(profiles, second),
};
const rankFeatures = featuresOf(RANK_FEATURES);

/** Each mention with each of its candidate antecedents, as indices of `profiles`, in order. */
export function antecedentPairs(profiles: readonly Profile[], search: CandidateSearch): AntecedentPair[] {
  const candidates = candidatesOf(profiles, search);
  const rows = profiles.map((mention, first) =>
    itemAt(candidates, first).map((second) => comparisonOf(mention, itemAt(profiles, second))),
  );
  const matches = bestMatches(profiles, candidates, rows);
  const pairs: AntecedentPair[] = [];
  for (const [first, { section }] of profiles.entries()) {
    const seconds = itemAt(candidates, first);
    const row = itemAt(rows, first);
    const best = row.reduce((most, { score }) => Math.max(most, score), Number.NEGATIVE_INFINITY);
    row.forEach(({ score, own }, at) => {
      const second = itemAt(seconds, at);
      const bestRival = matches[3 * second + section] ?? score;
      const features = rankFeatures({ first, second, score, best, bestRival }, profiles, own);
      pairs.push({ first, second, features, likeness: score });
    });
  }
  return pairs;
}

/** The pairs that a linker scores, as indices of `mentions`. */
export function mentionPairs(
  mentions: readonly DescribedMention[],
  spans: readonly KindedSpan[],
  profiler: Profiler,
): AntecedentPair[] {
  const spanAt = (at: number): KindedSpan => itemAt(spans, at);
  const profiles = mentions.map((mention) => profiler.profileOf(mention, mention.attributes.map(spanAt)));
  return antecedentPairs(profiles, AMONG_MENTIONS);
}
