import { sum, type Tallies, type Tally, tally } from "./tally.ts";

/** Every measure, in the order of the table, with its name for people. */
export const MEASURES = [
  { name: "muc", title: "MUC" },
  { name: "bcub", title: "B³" },
  { name: "ceafe", title: "CEAF-e" },
  { name: "ceafm", title: "CEAF-m" },
  { name: "blanc", title: "BLANC" },
  { name: "lea", title: "LEA" },
  { name: "conll", title: "CoNLL mean" },
  { name: "mention", title: "mention F1" },
  { name: "presence", title: "presence accuracy" },
  { name: "falsePresent", title: "false present" },
  { name: "change", title: "change accuracy" },
  { name: "site", title: "site F1" },
  { name: "size", title: "size F1" },
  { name: "entity", title: "entity F1" },
] as const;

/** Percentages. */
export interface Measure {
  /** F1 where there are recall and precision; else the mean or share that the measure's name says. */
  score: number;
  recall?: number;
  precision?: number;
  /** The 95% bootstrap interval of `score`. */
  interval?: [number, number];
}

type ChainMeasure = "muc" | "bcub" | "ceafe" | "ceafm" | "blanc" | "lea" | "conll" | "mention";

/** A measure of labels is left out where a corpus lacks them, or where there is nothing to count. */
export type Measures = Record<ChainMeasure, Measure> & Partial<Record<(typeof MEASURES)[number]["name"], Measure>>;

const percent = (hits: number, total: number) => (total > 0 ? (100 * hits) / total : 0);

function f1({ recallHits, gold, precisionHits, predicted }: Tally = tally(0, 0)) {
  const [recall, precision] = [percent(recallHits, gold), percent(precisionHits, predicted)];
  return { score: recall + precision > 0 ? (2 * recall * precision) / (recall + precision) : 0, recall, precision };
}

/** The mean over links and non-links. As in the reference scorer, a half that the gold lacks is left out. */
function blanc({ links, nonLinks }: Tallies): Measure {
  const halves = [links, nonLinks].filter((half) => half?.gold).map((half) => f1(half));
  const mean = (field: "score" | "recall" | "precision") => sum(halves, (half) => half[field] / halves.length);
  return { score: mean("score"), recall: mean("recall"), precision: mean("precision") };
}

export function measuresOf(totals: Tallies): Measures {
  const [muc, bcub, ceafe] = [f1(totals.muc), f1(totals.bcub), f1(totals.ceafe)];
  const measures: Measures = {
    muc,
    bcub,
    ceafe,
    ceafm: f1(totals.ceafm),
    blanc: blanc(totals),
    lea: f1(totals.lea),
    conll: { score: (muc.score + bcub.score + ceafe.score) / 3 },
    mention: f1(totals.mention),
  };
  for (const name of ["presence", "falsePresent", "change"] as const) {
    const counts = totals[name];
    if (counts?.gold) measures[name] = { score: percent(counts.recallHits, counts.gold) };
  }
  for (const name of ["site", "size", "entity"] as const) {
    const counts = totals[name];
    if (counts?.gold || counts?.predicted) measures[name] = f1(counts);
  }
  return measures;
}
