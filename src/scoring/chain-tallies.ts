import type { LabelledMention } from "../corpus/document.ts";
import { bestAssignment } from "./assignment.ts";
import type { MatchedMentions } from "./match-mentions.ts";
import { sum, type Tallies, type Tally, tally } from "./tally.ts";

/** A chain, with how many mentions it shares with each chain of the other side that it meets. */
export interface Chain {
  size: number;
  shared: Map<Chain, number>;
}

export interface ChainTable {
  gold: Map<number, Chain>;
  predicted: Map<number, Chain>;
}

/** The sparse table of overlaps, by entity number, from which every coreference metric follows. */
export function chainTable({ gold, predicted, partners }: MatchedMentions): ChainTable {
  const table = { gold: sizedChains(gold), predicted: sizedChains(predicted) };
  for (const [truth, guess] of partners) {
    const [one, other] = [table.gold.get(truth.entity), table.predicted.get(guess.entity)];
    if (!one || !other) continue;
    const count = (one.shared.get(other) ?? 0) + 1;
    one.shared.set(other, count);
    other.shared.set(one, count);
  }
  return table;
}

function sizedChains(mentions: readonly LabelledMention[]): Map<number, Chain> {
  const chains = new Map<number, Chain>();
  for (const { entity } of mentions) {
    const chain = chains.get(entity) ?? { size: 0, shared: new Map() };
    chains.set(entity, chain);
    chain.size++;
  }
  return chains;
}

const pairs = (count: number) => (count * (count - 1)) / 2;
const matched = (chain: Chain) => sum(chain.shared.values(), (count) => count);
const keptLinks = (chain: Chain) => sum(chain.shared.values(), pairs);

/** The counts of MUC, B³, both CEAFs, LEA and BLANC's two halves, with unmatched mentions as in Pradhan et al. 2014. */
export function chainTallies(mentions: MatchedMentions): Tallies {
  const table = chainTable(mentions);
  const [gold, predicted] = [[...table.gold.values()], [...table.predicted.values()]];
  const both = (value: (chain: Chain) => number): [number, number] => [sum(gold, value), sum(predicted, value)];
  const eachWay = (hits: (chain: Chain) => number, total: (chain: Chain) => number): Tally => ({
    recallHits: sum(gold, hits),
    gold: sum(gold, total),
    precisionHits: sum(predicted, hits),
    predicted: sum(predicted, total),
  });

  const commonLinks = sum(gold, keptLinks);
  const [goldLinks, predictedLinks] = both(({ size }) => pairs(size));
  // Of the pairs of matched mentions, those that neither side links.
  const [linkedInGold, linkedInPredicted] = both((chain) => pairs(matched(chain)));
  const commonNonLinks = pairs(mentions.partners.size) - linkedInGold - linkedInPredicted + commonLinks;
  const [goldCount, predictedCount] = [mentions.gold.length, mentions.predicted.length];
  return {
    muc: eachWay(
      (chain) => matched(chain) - chain.shared.size,
      ({ size }) => size - 1,
    ),
    bcub: eachWay(
      ({ shared, size }) => sum(shared.values(), (count) => count * count) / size,
      ({ size }) => size,
    ),
    ceafe: tally(
      aligned(gold, (count, a, b) => (2 * count) / (a.size + b.size)),
      gold.length,
      predicted.length,
    ),
    ceafm: tally(
      aligned(gold, (count) => count),
      goldCount,
      predictedCount,
    ),
    lea: eachWay(
      (chain) => chain.size * resolution(chain),
      ({ size }) => size,
    ),
    links: tally(commonLinks, goldLinks, predictedLinks),
    nonLinks: tally(commonNonLinks, pairs(goldCount) - goldLinks, pairs(predictedCount) - predictedLinks),
  };
}

/** CEAF: the total similarity of the best one-to-one alignment of chains. */
function aligned(gold: readonly Chain[], similarity: (shared: number, a: Chain, b: Chain) => number): number {
  const rows = gold.map(
    (chain) => new Map([...chain.shared].map(([other, n]) => [other, similarity(n, chain, other)])),
  );
  return sum(bestAssignment(rows).entries(), ([row, chain]) => (chain && rows[row]?.get(chain)) ?? 0);
}

/** LEA: the share of a chain's links that the other side keeps. A singleton has one link, to itself. */
function resolution(chain: Chain): number {
  if (chain.size > 1) return keptLinks(chain) / pairs(chain.size);
  return sum(chain.shared.keys(), ({ size }) => Number(size === 1));
}
