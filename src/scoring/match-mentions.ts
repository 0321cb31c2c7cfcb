import { type Extent, extentKey, fragmentsOf, type LabelledMention } from "../corpus/document.ts";
import { byPosition } from "../report/span.ts";
import { sum } from "./tally.ts";

/** `head`: both end at the same place, as the guideline ends a mention at its head noun. `partial`: they overlap. */
export const MATCHINGS = ["exact", "head", "partial"] as const;
export type Matching = (typeof MATCHINGS)[number];

/** The mentions of both sides of a document, and the predicted partner of each gold mention that has one. */
export interface MatchedMentions {
  gold: readonly LabelledMention[];
  predicted: readonly LabelledMention[];
  partners: Map<LabelledMention, LabelledMention>;
}

/** Pairs mentions one to one: equal ones first, then those that the matching allows, the most alike first. */
export function matchMentions(
  gold: readonly LabelledMention[],
  predicted: readonly LabelledMention[],
  matching: Matching,
): MatchedMentions {
  const partners = new Map<LabelledMention, LabelledMention>();
  const byExtent = new Map(predicted.map((mention) => [extentKey(mention), mention]));
  const free = new Set(predicted);
  const pair = (truth: LabelledMention, guess: LabelledMention | undefined) => {
    if (guess && !partners.has(truth) && free.delete(guess)) partners.set(truth, guess);
  };
  for (const truth of gold) pair(truth, byExtent.get(extentKey(truth)));
  if (matching !== "exact") {
    const candidates = overlappingPairs(
      gold.filter((truth) => !partners.has(truth)),
      [...free],
    )
      .filter(([truth, guess]) => matching === "partial" || truth.end === guess.end)
      .map(([truth, guess]) => ({ truth, guess, likeness: likeness(truth, guess) }))
      .filter((candidate) => candidate.likeness > 0);
    for (const { truth, guess } of candidates.sort((a, b) => b.likeness - a.likeness)) pair(truth, guess);
  }
  return { gold, predicted, partners };
}

/** A span that is given more than once counts once, for its first entity, as in the CoNLL reference scorer. */
export function withoutRepeats(mentions: readonly LabelledMention[]): LabelledMention[] {
  const seen = new Set<string>();
  return mentions.filter((mention) => seen.size < seen.add(extentKey(mention)).size);
}

/** Every pair of a left and a right item whose outer spans overlap, found in one sweep. */
export function overlappingPairs<Item extends Extent>(left: readonly Item[], right: readonly Item[]): [Item, Item][] {
  const pairs: [Item, Item][] = [];
  const waiting = right.toSorted(byPosition).reverse();
  let open: Item[] = [];
  for (const item of left.toSorted(byPosition)) {
    for (let next = waiting.at(-1); next && next.start < item.end; next = waiting.at(-1)) {
      open.push(next);
      waiting.pop();
    }
    open = open.filter(({ end }) => end > item.start);
    for (const other of open) if (other.start < item.end) pairs.push([item, other]);
  }
  return pairs;
}

export function sharedLength(a: Extent, b: Extent): number {
  return sum(fragmentsOf(a), (one) =>
    sum(fragmentsOf(b), (other) => Math.max(0, Math.min(one.end, other.end) - Math.max(one.start, other.start))),
  );
}

/** The Dice coefficient of their characters. */
function likeness(a: Extent, b: Extent): number {
  return (2 * sharedLength(a, b)) / (sharedLength(a, a) + sharedLength(b, b));
}
