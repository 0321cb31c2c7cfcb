import type { Annotation } from "../coref/annotation.ts";
import type { Report } from "../report/report.ts";
import type { Lexicon } from "./lexicon.ts";
import type { Check, Observation } from "./observation.ts";

/** What a reviewer should look at in a report. */
export function findChecks(
  _report: Report,
  { observations }: { annotation: Annotation; observations: Observation[] },
  lexicon: Lexicon,
): Check[] {
  return observations
    .filter(({ concept, presence }) => presence === "present" && lexicon.concepts.get(concept ?? "")?.critical)
    .map(({ id, name }) => ({ kind: "critical", observations: [id], message: `Critical finding: ${name}.` }));
}
