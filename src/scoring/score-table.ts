import { MEASURES } from "./measures.ts";
import type { Scores } from "./score.ts";

/** The scores as people read them, in a terminal or on the page of errors. */
export function scoreTable(scores: Scores): { caption: string; head: string[]; rows: string[][] } {
  const { documents, matching, singletons, measures } = scores;
  const figure = (value: number | undefined) => value?.toFixed(1) ?? "";
  const hasIntervals = measures.conll.interval !== undefined;
  const rows = MEASURES.flatMap(({ name, title }) => {
    const measure = measures[name];
    if (!measure) return [];
    const interval = hasIntervals ? [measure.interval?.map(figure).join(" to ") ?? ""] : [];
    return [[title, figure(measure.recall), figure(measure.precision), figure(measure.score), ...interval]];
  });
  return {
    caption: `${documents} ${documents === 1 ? "document" : "documents"}, ${matching} matching, ${singletons ? "with" : "without"} singletons`,
    head: ["measure", "recall", "precision", "score", ...(hasIntervals ? ["95% interval"] : [])],
    rows,
  };
}
