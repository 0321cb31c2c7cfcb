/** The counts behind recall and precision. Tallies of documents add up to the tally of a corpus. */
export interface Tally {
  recallHits: number;
  gold: number;
  precisionHits: number;
  predicted: number;
}

const TALLY_NAMES = [
  "muc",
  "bcub",
  "ceafe",
  "ceafm",
  "lea",
  "links",
  "nonLinks",
  "mention",
  "presence",
  "falsePresent",
  "change",
  "site",
  "size",
  "entity",
] as const;
type TallyName = (typeof TALLY_NAMES)[number];
export type Tallies = Partial<Record<TallyName, Tally>>;

/** For a measure whose hits are the same seen from either side. */
export function tally(hits: number, gold: number, predicted: number = gold): Tally {
  return { recallHits: hits, gold, precisionHits: hits, predicted };
}

export function sum<Item>(items: Iterable<Item>, value: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += value(item);
  return total;
}

export function addTallies(documents: readonly Tallies[]): Tallies {
  const totals: Tallies = {};
  for (const name of TALLY_NAMES) {
    const total = tally(0, 0);
    for (const { [name]: part } of documents) {
      if (!part) continue;
      total.recallHits += part.recallHits;
      total.gold += part.gold;
      total.precisionHits += part.precisionHits;
      total.predicted += part.predicted;
      totals[name] = total;
    }
  }
  return totals;
}
