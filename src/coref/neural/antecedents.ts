import { itemAt } from "../../item-at.ts";
import { CHANGES, MENTION_KINDS, PRESENCES } from "../annotation.ts";
import type { Pair } from "./attachments.ts";
import { bucket, SIDES } from "./feature-words.ts";
import { type Profile, rootOf } from "./profile.ts";

/** A mention's candidates are this many nearest, and as many again of those further back that share a word or concept. */
const NEAREST_CANDIDATES = 48;
const SHARES = [0.01, 0.26, 0.4, 0.6, 0.76, 1];
const DISTANCES = [1, 2, 3, 4, 6, 9, 14, 22];

function shared<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): number {
  let count = 0;
  for (const item of a) if (b.has(item)) count++;
  return count;
}

/** The share of `a` that is in `b`, as a category; 0 where `a` is empty. */
function covered(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return a.size === 0 ? 0 : 1 + bucket(shared(a, b) / a.size, SHARES);
}

/** 0 to 2: one or both are empty. 3: nothing shared. 4: the same. 5 and 6: one holds the other. 7: they cross. */
function relation<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): number {
  if (a.size === 0 || b.size === 0) return Math.min(a.size, 1) + 2 * Math.min(b.size, 1);
  const common = shared(a, b);
  if (common === 0) return 3;
  if (common === a.size) return common === b.size ? 4 : 5;
  return common === b.size ? 6 : 7;
}

function twoSided({ sides }: Profile): number {
  return Number(sides.size > 1 || sides.has(SIDES.get("both") ?? 0));
}

function abbreviates(short: Profile, long: Profile): boolean {
  return [...short.stems].some((word) => word.length > 1 && word.length < 6 && long.initials.includes(word));
}

/** A crude likeness, only for telling the network how a pair ranks among its rivals. */
function likeness(a: Profile, b: Profile): number {
  const named = rootOf(a.head) === rootOf(b.head) || shared(a.headConcepts, b.headConcepts) > 0;
  const agreement = [
    relation(a.sides, b.sides),
    relation(a.levels, b.levels),
    relation(a.organs, b.organs),
    relation(a.sizes, b.sizes),
  ]
    .map((value) => (value < 3 ? 0 : value === 3 ? -0.5 : 0.5))
    .reduce((sum: number, value) => sum + value, 0);
  const words = (2 * shared(a.roots, b.roots)) / (a.roots.size + b.roots.size || 1);
  return Number(named) + 2 * words + agreement - Number((a.presence === "absent") !== (b.presence === "absent"));
}

function compare(mention: Profile, earlier: Profile): number[] {
  const changeOf = ({ change }: Profile): Set<number> => new Set(change ? [CHANGES.indexOf(change)] : []);
  const [root, earlierRoot] = [rootOf(mention.head), rootOf(earlier.head)];
  return [
    mention.head === earlier.head ? 2 : Number(root === earlierRoot),
    Number(earlier.roots.has(root)) + 2 * Number(mention.roots.has(earlierRoot)),
    Number(earlier.contextRoots.has(root)) + 2 * Number(mention.contextRoots.has(earlierRoot)),
    relation(mention.stems, earlier.stems),
    covered(mention.roots, earlier.roots),
    covered(earlier.roots, mention.roots),
    covered(mention.roots, earlier.contextRoots),
    covered(earlier.roots, mention.contextRoots),
    covered(mention.contextRoots, earlier.contextRoots),
    relation(mention.headConcepts, earlier.headConcepts),
    relation(mention.concepts, earlier.concepts),
    relation(mention.conceptRoots, earlier.conceptRoots),
    relation(mention.places, earlier.places),
    relation(mention.organs, earlier.organs),
    relation(mention.organs, earlier.contextOrgans),
    relation(mention.contextOrgans, earlier.contextOrgans),
    relation(mention.sides, earlier.sides),
    relation(mention.contextSides, earlier.contextSides),
    twoSided(mention) + 2 * twoSided(earlier),
    ...mention.axes.map((axis, at) => relation(axis, itemAt(earlier.axes, at))),
    relation(mention.levels, earlier.levels),
    relation(mention.contextLevels, earlier.contextLevels),
    relation(mention.sizes, earlier.sizes),
    relation(mention.degrees, earlier.degrees),
    relation(changeOf(mention), changeOf(earlier)),
    3 * PRESENCES.indexOf(mention.presence) + PRESENCES.indexOf(earlier.presence),
    3 * MENTION_KINDS.indexOf(mention.kind) + MENTION_KINDS.indexOf(earlier.kind),
    3 * mention.section + earlier.section,
    Number(mention.plural) + 2 * Number(earlier.plural),
    mention.opener,
    earlier.opener,
    mention.lead,
    earlier.lead,
    mention.subheading === earlier.subheading ? Number(mention.subheading !== "") : 2,
    Number(abbreviates(mention, earlier) || abbreviates(earlier, mention)),
    bucket(mention.sentence - earlier.sentence, DISTANCES) + (mention.section === earlier.section ? 0 : 7),
  ];
}

/** For each mention, the indices of the earlier ones that it may refer to: bounded, so that time stays linear. */
function candidatesOf(profiles: readonly Profile[]): number[][] {
  const byKey = new Map<string, number[]>();
  return profiles.map((profile, at) => {
    const from = Math.max(at - NEAREST_CANDIDATES, 0);
    const leaving = profiles[from - 1];
    for (const key of leaving ? [...leaving.roots, ...leaving.concepts] : []) {
      byKey.set(key, [...(byKey.get(key) ?? []).slice(1 - NEAREST_CANDIDATES), from - 1]);
    }
    const akin = new Set([...profile.roots, ...profile.concepts].flatMap((key) => byKey.get(key) ?? []));
    const far = [...akin]
      .map((index) => ({ index, score: likeness(profile, itemAt(profiles, index)) }))
      .sort((a, b) => b.score - a.score || b.index - a.index)
      .slice(0, NEAREST_CANDIDATES);
    return [...far.map(({ index }) => index), ...Array.from({ length: at - from }, (_, offset) => from + offset)];
  });
}

/** Each mention (`first`) with each of its candidate antecedents (`second`), as indices of `profiles`, in order. */
export function antecedentPairs(profiles: readonly Profile[]): Pair[] {
  const rows = candidatesOf(profiles).map((seconds, first) =>
    seconds.map((second) => ({ first, second, score: likeness(itemAt(profiles, first), itemAt(profiles, second)) })),
  );
  // The best claim on each antecedent from each section: an Impression seldom restates one finding twice.
  const claims = new Map<number, number>();
  const claimKey = (first: number, second: number): number => 3 * second + itemAt(profiles, first).section;
  for (const { first, second, score } of rows.flat()) {
    claims.set(claimKey(first, second), Math.max(claims.get(claimKey(first, second)) ?? score, score));
  }
  const behind = (best: number, score: number): number => bucket(best - score, [0.01, 0.3, 0.7, 1.2, 2]);
  return rows.flatMap((row) => {
    const best = Math.max(...row.map(({ score }) => score));
    return row.map(({ first, second, score }) => {
      const neighbours = (step: number): number => {
        const [a, b] = [profiles[first + step], profiles[second + step]];
        return a && b && first - second > 1 ? 1 + bucket(likeness(a, b), [0.5, 1.5, 2.5]) : 0;
      };
      const features = [
        ...compare(itemAt(profiles, first), itemAt(profiles, second)),
        bucket(first - second, DISTANCES),
        bucket(score, [-0.5, 0.01, 0.5, 1, 1.5, 2, 2.5, 3, 3.5]),
        behind(best, score),
        behind(claims.get(claimKey(first, second)) ?? score, score),
        bucket(best, [0.5, 1, 1.5, 2, 3]),
        neighbours(-1),
        neighbours(1),
      ];
      return { first, second, features };
    });
  });
}
