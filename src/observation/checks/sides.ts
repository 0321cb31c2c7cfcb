import type { Report } from "../../report/report.ts";
import type { Section } from "../../report/section.ts";
import { indexable } from "../../report/span.ts";
import type { Finding } from "../findings.ts";
import type { Check, Laterality } from "../observation.ts";
import { organsContradict } from "../places.ts";
import { areOpposite, joinSides, sideOf } from "../side.ts";
import { sizesAgree } from "../size.ts";
import { checkOn, compared, concluded, described, difference, hasAddendum, isStanding } from "./parts.ts";

/**
 * Where the Impression puts a finding on a side that its own chain does not contradict, but the rest of the report
 * does. A model seldom links a left and a right mention, so most wrong sides end up as two look-alike findings.
 */
export function checkSides(report: Report, findings: readonly Finding[]): Check[] {
  const plain = indexable(report.text);
  const sideIn = (kinds: Section["kind"][]) =>
    joinSides(
      report.sections.flatMap(({ kind, start, end }) => (kinds.includes(kind) ? sideOf(plain.slice(start, end)) : [])),
    );
  const examSide = joinSides([sideOf(report.exam?.name ?? ""), sideIn(["exam"])]);
  const onlySide = joinSides([examSide, sideIn(["findings", "body"])]);
  const earlier = compared(findings.filter((finding) => described(finding).length > 0));

  return findings.flatMap((finding) => {
    const side = joinSides(concluded(finding).map((statement) => statement.side));
    const isStated = described(finding).some((statement) => statement.side !== null);
    if (side === null || side === "bilateral" || isStated || hasAddendum(finding)) return [];
    const twin = findTwin(finding, side, earlier);
    if (twin) return difference("side-differs", [twin, finding], [twin.observation.laterality, side]);
    if (!areOpposite(side, onlySide) || isNamedSide(finding)) return [];
    const message = `${finding.observation.name}: ${side} in the Impression, but the rest of the report names only the ${onlySide}`;
    return checkOn("side-differs", [finding], message);
  });
}

/** *Right heart strain* has its side from anatomy, whichever side the report is about. */
function isNamedSide({ organs }: Finding): boolean {
  return organs.includes("heart");
}

/** The described finding on the other side that is the best match, where none on this side matches as well. */
function findTwin(finding: Finding, side: Laterality, earlier: readonly Finding[]): Finding | undefined {
  let twin: Finding | undefined;
  let [best, support] = [0, 0];
  for (const other of earlier) {
    if (other === finding || isStanding(other) !== isStanding(finding)) continue;
    const match = likeness(finding, other);
    const { laterality } = other.observation;
    const isTaken = concluded(other).length > 0;
    if (!areOpposite(side, laterality)) {
      if (laterality !== null)
        support = Math.max(support, isTaken && laterality === side ? Math.min(match, RELATED) : match);
    } else if (match > best && (!isTaken || match === RELATED)) [twin, best] = [other, match];
  }
  return best > support ? twin : undefined;
}

/** In one organ, but under other names: an opacity and a pneumonia. */
const RELATED = 1;

/** How much two findings look like one, sides apart: 0 for not at all. */
function likeness(a: Finding, b: Finding): number {
  if (a.observation.kind !== b.observation.kind || organsContradict(a.organs, b.organs)) return 0;
  const sharesOrgan = a.organs.some((organ) => b.organs.includes(organ));
  const [size, otherSize] = [a.observation.sizeMm, b.observation.sizeMm];
  const isSized = size.length > 0 && otherSize.length > 0;
  const sharesSize = isSized && sizesAgree(size, otherSize);
  const sharesHead =
    a.family === b.family ||
    a.statements.some((one) => b.statements.some((other) => one.words.at(-1) === other.words.at(-1) && !one.isPronoun));
  if (!sharesHead || (isSized && !sharesSize))
    return sharesSize ? RELATED + 1 : sharesOrgan || sharesHead ? RELATED : 0;
  return RELATED + 1 + (sharesSize ? 1 : 0);
}
