import type { Report } from "../../report/report.ts";
import type { SectionKind } from "../../report/section.ts";
import { indexable } from "../../report/span.ts";
import type { Finding } from "../findings.ts";

import type { Check, Laterality } from "../observation.ts";

import { areOpposite, joinSides, sideOf } from "../side.ts";
import { type Look, likeness, lookOf, WEIGHTS } from "./likeness.ts";
import { checkOn, compared, concluded, described, difference, hasAddendum, isStanding } from "./sections.ts";

/**
 * Where the Impression puts a finding on a side that its own chain does not contradict, but the rest of the report
 * does. A model seldom links a left and a right mention, so most wrong sides end up as two look-alike findings.
 */
export function checkSides(report: Report, findings: readonly Finding[]): Check[] {
  const onlySide = sideBeforeImpression(report);
  const earlier = compared(findings.filter((finding) => described(finding).length > 0)).map(lookOf);
  return compared(findings.filter((finding) => concluded(finding).length > 0)).flatMap((finding) => {
    const side = joinSides(concluded(finding).map((statement) => statement.side));
    const isStated = described(finding).some((statement) => statement.side !== null);
    // A lead in the right atrium says nothing of its device's side.
    const isDisowned = finding.observation.laterality !== side;
    if (side === null || side === "bilateral" || isStated || isDisowned || hasAddendum(finding)) return [];
    const nearby = sideNearby(finding);
    if (areOpposite(side, nearby) && !isDirection(finding))
      return difference("side-differs", [finding], [nearby, side]);
    const twin = nearby === null ? findTwin(finding, side, earlier) : undefined;
    if (twin) return difference("side-differs", [twin, finding], [twin.observation.laterality, side]);
    // "Right heart strain" has its side from anatomy, whichever side the report is about.
    if (!areOpposite(side, onlySide) || finding.organs.includes("heart") || isDirection(finding)) return [];
    const message = `${finding.observation.name}: ${side} in the Impression, but the rest names only the ${onlySide}`;
    return checkOn("side-differs", [finding], message);
  });
}

/** A *rightward* shift is what a left-sided lesion causes. */
function isDirection(finding: Finding): boolean {
  return concluded(finding).some(({ words }) => words.some((word) => word.endsWith("ward")));
}

function sideBeforeImpression({ text, sections, exam }: Report): Laterality | null {
  const plain = indexable(text);
  const kinds: SectionKind[] = ["exam", "findings", "body"];
  const parts = sections.flatMap(({ kind, start, end }) => (kinds.includes(kind) ? plain.slice(start, end) : []));
  return joinSides([exam?.name ?? "", ...parts].map(sideOf));
}

/** The side that the sentences describing a finding name, if only for something else in them. */
function sideNearby(finding: Finding): Laterality | null {
  return joinSides(described(finding).map(({ passage }) => sideOf(passage.nearby)));
}

/** The described finding on the other side that is the best match, where none on this side matches nearly as well. */
function findTwin(finding: Finding, side: Laterality, earlier: readonly Look[]): Finding | undefined {
  const look = lookOf(finding);
  const sentences = new Set(concluded(finding).map(({ passage }) => passage.sentence));
  let twin: Finding | undefined;
  // A finding that is linked to one description needs strong evidence to belong to another.
  let best = described(finding).length > 0 ? WEIGHTS.size + WEIGHTS.head : 0;
  let support = 0;
  for (const candidate of earlier) {
    const other = candidate.finding;
    if (other === finding || isStanding(other) !== isStanding(finding) || other.observation.members.length > 0)
      continue;
    const { place, all } = likeness(look, candidate);
    const { laterality } = other.observation;
    // The Impression has dealt with the other finding where it gives it a side of its own.
    const isTaken = concluded(other).some((statement) => statement.side !== null);
    if (areOpposite(side, laterality)) {
      if (!isTaken && all > best) [twin, best] = [other, all];
    } else if (laterality !== null || all > WEIGHTS.head) {
      // Then it supports only what is said in the same breath: "right basal opacity, likely right lower lobe pneumonia".
      const isBeside = concluded(other).some(({ passage }) => sentences.has(passage.sentence));
      support = Math.max(support, !isTaken ? all : isBeside ? place : Math.min(place, WEIGHTS.nothing));
    }
  }
  return best > support + (support > 0 ? WEIGHTS.word : 0) ? twin : undefined;
}
