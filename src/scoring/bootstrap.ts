import { createHash } from "node:crypto";
import { itemAt } from "../item-at.ts";
import { MEASURES, type Measures, measuresOf } from "./measures.ts";
import { addTallies, type Tallies } from "./tally.ts";

/** The share of resampled scores that a 95% interval leaves out at each end. */
const TAIL = 0.025;

/** The corpus's measures, each with its percentile interval over `samples` draws of documents with replacement. */
export function measureWithIntervals(documents: readonly Tallies[], samples: number, seed: number): Measures {
  const measures = measuresOf(addTallies(documents));
  if (documents.length < 2) return measures;
  const draws = Array.from({ length: samples }, (_, draw) =>
    measuresOf(addTallies(resample(documents, `${seed} ${draw}`))),
  );
  for (const { name } of MEASURES) {
    const scores = draws.flatMap((draw) => draw[name]?.score ?? []).sort((a, b) => a - b);
    const cut = Math.floor(scores.length * TAIL);
    const [measure, low, high] = [measures[name], scores[cut], scores.at(-1 - cut)];
    if (measure && low !== undefined && high !== undefined) measure.interval = [low, high];
  }
  return measures;
}

/** SHAKE stretches the seed into the same random bytes on every platform. */
function resample(documents: readonly Tallies[], seed: string): Tallies[] {
  const bytes = createHash("shake128", { outputLength: 4 * documents.length })
    .update(seed)
    .digest();
  return documents.map((_, at) => itemAt(documents, bytes.readUInt32BE(4 * at) % documents.length));
}
