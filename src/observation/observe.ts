import type { Annotation } from "../coref/annotation.ts";
import type { Report } from "../report/report.ts";
import { findSentences, type Sentence } from "../report/sentences.ts";
import { type Finding, gatherFindings } from "./findings.ts";
import type { Lexicon } from "./lexicon.ts";
import { findSummaries } from "./summaries.ts";

/** An observation for each finding or device of the annotation, with what it was made from, in order of first mention. */
export function observeFindings(
  report: Report,
  annotation: Annotation,
  lexicon: Lexicon,
  sentences: readonly Sentence[] = findSentences(report),
): Finding[] {
  const findings = gatherFindings(report, annotation, lexicon, sentences);
  for (const [summary, members] of findSummaries(findings)) {
    summary.observation.members = members.map(({ observation }) => observation.id);
  }
  return findings;
}
