import type { Annotation } from "../coref/annotation.ts";
import type { Report } from "../report/report.ts";
import { gatherFindings } from "./findings.ts";
import type { Lexicon } from "./lexicon.ts";
import type { Observation } from "./observation.ts";
import { findSummaries } from "./summaries.ts";

/** One observation for each finding or device that the annotation has in the report, in the order of first mention. */
export function observe(report: Report, annotation: Annotation, lexicon: Lexicon): Observation[] {
  const findings = gatherFindings(report, annotation, lexicon);
  const summaries = findSummaries(findings);
  return findings.map((finding) => ({
    ...finding.observation,
    members: summaries.get(finding)?.map(({ observation }) => observation.id) ?? [],
  }));
}
