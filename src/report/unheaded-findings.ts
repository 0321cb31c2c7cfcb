import { countBreaks, LIST_MARKER } from "./lines.ts";
import type { Section, SectionKind } from "./section.ts";
import { splitSentences } from "./sentences.ts";
import { namesBodyPart, subheadingOf } from "./subheading.ts";
import { CHANGE_CUE, FINDING_CUE, HISTORY_CUE, QUESTION_CUE, TECHNIQUE_CUE } from "./vocabulary/cues.ts";

/** Where a section stands in its report. */
export interface Place {
  /** The kind of the last section that was read, if any. */
  after: SectionKind | null;
  /** Whether the next heading that is read is that of the findings. */
  findingsFollow: boolean;
  /** Whether no other exam, history, technique or comparison follows at once. */
  isLastOfHeader: boolean;
  /** Whether no heading of the report is read. */
  nothingIsRead: boolean;
}

interface Statement {
  kind: SectionKind;
  words: string;
  isFirst: boolean;
  /** The line breaks before it. */
  breaks: number;
  underBodyPart: boolean;
}

const FINDING_TESTS: Partial<Record<SectionKind, (statement: Statement, place: Place, isList: boolean) => boolean>> = {
  body: endsFrontMatter,
  history: endsHistory,
  other: (statement, place) => place.after === null && endsHistory(statement, place),
  exam: endsTechnique,
  technique: endsTechnique,
  comparison: endsTechnique,
  recommendation: endsRecommendation,
};

/** Where findings start, with no heading of their own, in a section that is about something else. */
export function findUnheadedFindings(
  plain: string,
  section: Section,
  place: Place,
): { start: number; underBodyPart: boolean } | null {
  const isList = LIST_MARKER.test(plain.slice(section.start, section.start + 8));
  const isFinding = FINDING_TESTS[section.kind];
  if (!isFinding) return null;
  let previousEnd = section.start;
  for (const { start, end } of splitSentences(plain, section)) {
    const words = plain.slice(start, end);
    const label = subheadingOf(words);
    const isFirst = start === section.start;
    const underBodyPart =
      (!isFirst || section.kind === "body") && label !== null && namesBodyPart(words.slice(label.start, label.end));
    const statement = {
      kind: section.kind,
      words,
      isFirst,
      underBodyPart,
      breaks: countBreaks(plain.slice(previousEnd, start)),
    };
    if (isFinding(statement, place, isList)) return { start, underBodyPart };
    previousEnd = end;
  }
  return null;
}

/** Above the headings stand letterheads, titles and requests. */
function endsFrontMatter({ words, underBodyPart }: Statement): boolean {
  const isTitle = !words.includes(":") || !words.endsWith(".") || TECHNIQUE_CUE.test(words);
  return ((underBodyPart && !isTitle) || FINDING_CUE.test(words)) && !isAboutPatient(words);
}

function isAboutPatient(words: string): boolean {
  return HISTORY_CUE.test(words) || QUESTION_CUE.test(words) || words.endsWith("?");
}

/** Strict, as a clinical question that is read becomes a false finding. */
function endsHistory({ words, isFirst, breaks, underBodyPart }: Statement, place: Place): boolean {
  if (isFirst || place.findingsFollow) return false;
  if (underBodyPart) return true;
  if (isAboutPatient(words)) return false;
  if (place.after !== null) return place.after === "findings" && FINDING_CUE.test(words);
  if (FINDING_CUE.test(words)) return true;
  return place.isLastOfHeader && !LIST_MARKER.test(words) && breaks > (place.nothingIsRead ? 0 : 1);
}

/** Lenient, as losing findings is worse than reading technique. */
function endsTechnique({ kind, words, isFirst, underBodyPart }: Statement, place: Place): boolean {
  if (place.findingsFollow) {
    const reports = !isFirst && kind !== "comparison" && FINDING_CUE.test(words) && !isAboutPatient(words);
    return (underBodyPart || reports) && !TECHNIQUE_CUE.test(words);
  }
  if (isFirst)
    return kind === "comparison" ? CHANGE_CUE.test(words) : FINDING_CUE.test(words) && !QUESTION_CUE.test(words);
  if (underBodyPart || FINDING_CUE.test(words)) return true;
  return place.isLastOfHeader && (!TECHNIQUE_CUE.test(words) || (kind === "comparison" && /\d ?[cm]m\b/i.test(words)));
}

/** A recommendation may interrupt the findings, or a numbered impression. */
function endsRecommendation(
  { words, isFirst, breaks, underBodyPart }: Statement,
  place: Place,
  isList: boolean,
): boolean {
  if (isFirst || place.after === null) return false;
  if (place.after === "findings") return underBodyPart || FINDING_CUE.test(words);
  return breaks > 0 && !isList && /^\d{1,2}[.)]/.test(words);
}
