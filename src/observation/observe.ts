import { type Annotation, chainsOf } from "../coref/annotation.ts";
import { hashId, type Report } from "../report/report.ts";
import { quoter } from "../report/span.ts";
import type { Lexicon } from "./lexicon.ts";
import type { Observation } from "./observation.ts";

/** One observation for each finding or device that the annotation has in the report. */
export function observe(report: Report, annotation: Annotation, lexicon: Lexicon): Observation[] {
  const quote = quoter(report.text);
  return [...chainsOf(annotation.mentions)].flatMap(([entity, mentions]) => {
    const [first] = mentions;
    if (!first || first.kind === "anatomy") return [];
    const concept = lexicon.findings.find(quote(first).split(/\s+/)).at(-1)?.terms[0]?.concept ?? null;
    const site = annotation.attributes.find(({ kind, entities }) => kind === "site" && entities.includes(entity));
    return {
      id: hashId(report.id, first.start),
      entity,
      kind: first.kind,
      name: concept ?? quote(first),
      concept,
      code: null,
      presence: first.presence,
      qualifiedAbsence: false,
      qualifiers: [],
      change: mentions.findLast(({ change }) => change)?.change ?? null,
      site: site ? quote(site) : null,
      siteCode: null,
      laterality: null,
      sizeMm: [],
      priorSizeMm: [],
      members: [],
      conflicts: [],
      evidence: mentions.map(({ start, end }) => ({ start, end, text: quote({ start, end }) })),
      agreement: null,
    };
  });
}
