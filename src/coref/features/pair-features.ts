import { type Bag, shared } from "./bag.ts";
import { bucket, SIDES } from "./feature-words.ts";
import type { Profile } from "./profile.ts";

export const DISTANCES = [1, 2, 3, 4, 6, 9, 14, 22];
const SHARES = [0.01, 0.26, 0.4, 0.6, 0.76, 1];
const MOST_COMMON_LETTERS = 9;
const BOTH_SIDES = 1 << (SIDES.get("both") ?? 0);

/** Two spans by their indices, and their features. Each feature is a category below 16. */
export interface Pair {
  first: number;
  second: number;
  features: Uint8Array;
}

/** Features by name, in the order in which the network gets them. */
export type FeatureTable<First, Second = void> = Record<string, (first: First, second: Second) => number>;

const NONE = new Uint8Array();

/** Gives the function that computes the table's features, and puts them after any that the pair has already. */
export function featuresOf<First, Second = void>(
  table: FeatureTable<First, Second>,
): (first: First, second: Second, before?: Uint8Array) => Uint8Array {
  const features = Object.values(table);
  return (first, second, before = NONE) => {
    // From Node's pool, as a buffer of its own for each pair is slow to make and to collect.
    const all = Buffer.allocUnsafe(before.length + features.length);
    let at = 0;
    for (; at < before.length; at++) all[at] = before[at] ?? 0;
    for (const feature of features) all[at++] = feature(first, second);
    return all;
  };
}

/** The share of `a` that is in `b`, as a category; 0 where `a` is empty. */
function covered(a: Bag, b: Bag): number {
  return a.length === 0 ? 0 : 1 + bucket(shared(a, b) / a.length, SHARES);
}

/**
 * How two sets overlap, from the sizes (or the bits) of each and of their intersection.
 * 0 to 2: one or both are empty. 3: nothing shared. 4: the same. 5 and 6: one holds the other. 7: they cross.
 */
function overlap(a: number, b: number, common: number): number {
  if (a === 0 || b === 0) return (a === 0 ? 0 : 1) + (b === 0 ? 0 : 2);
  if (common === 0) return 3;
  if (common === a) return common === b ? 4 : 5;
  return common === b ? 6 : 7;
}

function relation(a: Bag, b: Bag): number {
  return overlap(a.length, b.length, shared(a, b));
}

function relationOfBits(a: number, b: number): number {
  return overlap(a, b, a & b);
}

/** Two yes-or-no features as one. */
function both(a: boolean, b: boolean): number {
  return (a ? 1 : 0) + (b ? 2 : 0);
}

function isTwoSided({ groups: { sides } }: Profile): boolean {
  const hasSeveral = (sides & (sides - 1)) !== 0;
  return hasSeveral || sides === BOTH_SIDES;
}

/** The length of the longest run of letters in both words: *microcalcification* holds *calcified*'s *calcifi*. */
function commonLetters(a: string, b: string): number {
  let longest = 0;
  for (let at = 0; at + longest < a.length; at++) {
    while (longest < MOST_COMMON_LETTERS && at + longest < a.length && b.includes(a.slice(at, at + longest + 1)))
      longest++;
  }
  return longest;
}

function abbreviates(short: Profile, { initials }: Profile): boolean {
  for (const { stem } of short.content) {
    if (stem.length > 1 && stem.length < 6 && stem.length <= initials.length && initials.includes(stem)) return true;
  }
  return false;
}

/** Positive where the two sets of a relation share something, negative where they share nothing, 0 if one is empty. */
function agreementOf(relation: number): number {
  if (relation < 3) return 0;
  return relation === 3 ? -0.5 : 0.5;
}

/** A crude likeness, only for telling the network how a pair ranks among its rivals. */
export function likeness(a: Profile, b: Profile): number {
  const named = a.head.headRoot === b.head.headRoot || shared(a.meaning.headConcepts, b.meaning.headConcepts) > 0;
  const agreement =
    agreementOf(relationOfBits(a.groups.sides, b.groups.sides)) +
    agreementOf(relation(a.levels, b.levels)) +
    agreementOf(relation(a.meaning.organs, b.meaning.organs)) +
    agreementOf(relation(a.sizes, b.sizes));
  const words = (2 * shared(a.roots, b.roots)) / (a.roots.length + b.roots.length || 1);
  const akin = (a.families & b.families) !== 0;
  return (Number(named) || Number(akin) / 2) + 2 * words + agreement - Number(a.isAbsent !== b.isAbsent);
}

/** A mention's features with an earlier one. Stored models know them by their order, so none may move. */
const PAIR_FEATURES: FeatureTable<Profile, Profile> = {
  sameHead: (a, b) => (a.head.stemNumber === b.head.stemNumber ? 2 : Number(a.head.headRoot === b.head.headRoot)),
  headInOther: (a, b) => both(b.roots.includes(a.head.headRoot), a.roots.includes(b.head.headRoot)),
  headInOtherContext: (a, b) =>
    both(b.context.roots.includes(a.head.headRoot), a.context.roots.includes(b.head.headRoot)),
  stems: (a, b) => relation(a.stems, b.stems),
  rootsInEarlier: (a, b) => covered(a.roots, b.roots),
  earlierRootsInMention: (a, b) => covered(b.roots, a.roots),
  rootsInEarlierContext: (a, b) => covered(a.roots, b.context.roots),
  earlierRootsInContext: (a, b) => covered(b.roots, a.context.roots),
  contextRoots: (a, b) => covered(a.context.roots, b.context.roots),
  headConcepts: (a, b) => relation(a.meaning.headConcepts, b.meaning.headConcepts),
  concepts: (a, b) => relation(a.meaning.concepts, b.meaning.concepts),
  conceptRoots: (a, b) => relation(a.meaning.conceptRoots, b.meaning.conceptRoots),
  places: (a, b) => relation(a.meaning.places, b.meaning.places),
  organs: (a, b) => relation(a.meaning.organs, b.meaning.organs),
  organsInEarlierContext: (a, b) => relation(a.meaning.organs, b.context.organs),
  contextOrgans: (a, b) => relation(a.context.organs, b.context.organs),
  sides: (a, b) => relationOfBits(a.groups.sides, b.groups.sides),
  contextSides: (a, b) => relationOfBits(a.context.sides, b.context.sides),
  bilateral: (a, b) => both(isTwoSided(a), isTwoSided(b)),
  height: (a, b) => relationOfBits(a.groups.height, b.groups.height),
  breadth: (a, b) => relationOfBits(a.groups.breadth, b.groups.breadth),
  depth: (a, b) => relationOfBits(a.groups.depth, b.groups.depth),
  levels: (a, b) => relation(a.levels, b.levels),
  contextLevels: (a, b) => relation(a.context.levels, b.context.levels),
  sizes: (a, b) => relation(a.sizes, b.sizes),
  degrees: (a, b) => relationOfBits(a.degrees, b.degrees),
  changes: (a, b) => relationOfBits(a.change, b.change),
  presences: (a, b) => 3 * a.presence + b.presence,
  kinds: (a, b) => 3 * a.kind + b.kind,
  sections: (a, b) => 3 * a.section + b.section,
  plurals: (a, b) => both(a.plural, b.plural),
  opener: (a) => a.opener,
  earlierOpener: (_, b) => b.opener,
  lead: (a) => a.lead,
  earlierLead: (_, b) => b.lead,
  subheadings: (a, b) => (a.context.subheading === b.context.subheading ? Number(a.context.subheading !== "") : 2),
  abbreviation: (a, b) => Number(abbreviates(a, b) || abbreviates(b, a)),
  sentenceDistance: (a, b) => bucket(a.sentence - b.sentence, DISTANCES) + (a.section === b.section ? 0 : 7),
  commonHeadLetters: (a, b) => commonLetters(a.head.stem, b.head.stem),
  rootsInEarlierSynonyms: (a, b) => covered(a.roots, b.meaning.synonymRoots),
  earlierRootsInSynonyms: (a, b) => covered(b.roots, a.meaning.synonymRoots),
  headInOtherSynonyms: (a, b) =>
    both(b.meaning.synonymRoots.includes(a.head.headRoot), a.meaning.synonymRoots.includes(b.head.headRoot)),
  headFamilies: (a, b) => relationOfBits(a.head.families, b.head.families),
  families: (a, b) => relationOfBits(a.families, b.families),
  familyLow: (a) => a.family[0],
  familyHigh: (a) => a.family[1],
  earlierFamilyLow: (_, b) => b.family[0],
  earlierFamilyHigh: (_, b) => b.family[1],
  linkBefore: (a) => a.links[0],
  earlierLinkBefore: (_, b) => b.links[0],
  earlierLinkAfter: (_, b) => b.links[1],
};

export const pairFeatures = featuresOf(PAIR_FEATURES);
