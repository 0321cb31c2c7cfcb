import type { Observation } from "../observation/observation.ts";
import { hashId, type Report } from "../report/report.ts";
import { findSentences, type Sentence } from "../report/sentences.ts";
import { byPosition, indexable, quoter, type Span } from "../report/span.ts";
import { findAbout, type Statement } from "./about.ts";
import { findAdvice } from "./advice.ts";
import { REACH, type Setting } from "./cues.ts";
import { dueDateOf } from "./interval.ts";
import type { Recommendation } from "./recommendation.ts";
import { mergeRepeats, type Said } from "./repeats.ts";
import { withTerms } from "./terms.ts";

/** A longer one has lost its full stops, and only the advice's own words are quoted. */
const LONGEST_QUOTED_SENTENCE = 600;

/** What the report advises, in the order of first mention. Its observations' chains say what each advice is about. */
export function findRecommendations(
  report: Report,
  observations: readonly Observation[],
  sentences: readonly Sentence[] = findSentences(report),
): Recommendation[] {
  const statements = statementsOf(report, observations, sentences);
  const quote = quoter(report.text);
  const firstFinding = statements.find(({ references }) => references.length > 0)?.start ?? Number.POSITIVE_INFINITY;
  const said = statements.flatMap((statement, at) => {
    const { text, start, end, section } = statement;
    const inReport = (span: Span) => ({ start: start + span.start, end: start + span.end });
    return withTerms(text, findAdvice(text, settingOf(statement, firstFinding))).map((item): Said => {
      const { action, modality, word, wait, condition, scope } = item;
      const evidence = end - start > LONGEST_QUOTED_SENTENCE ? inReport(scope.whole) : { start, end };
      return {
        action,
        modality,
        interval: wait?.interval ?? null,
        condition: condition && quote(inReport(condition)).replace(/\s+/g, " "),
        dueDate: wait && dueDateOf(wait, report.studyDate ?? report.reportTime),
        evidence: [{ ...evidence, text: quote(evidence) }],
        observations: findAbout(statements, at, { whole: inReport(scope.whole), own: inReport(scope.own) }).map(
          ({ id }) => id,
        ),
        word,
        section,
      };
    });
  });
  const seen = new Map<string, number>();
  return mergeRepeats(said).map(({ word: _, section: __, ...recommendation }) => {
    const key = JSON.stringify([
      recommendation.action,
      recommendation.modality,
      recommendation.observations.toSorted(),
    ]);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return { id: hashId(report.id, "recommendation", key, seen.get(key)), ...recommendation };
  });
}

function settingOf({ section: { kind }, start }: Statement, firstFinding: number): Setting {
  if (kind === "recommendation") return kind;
  return kind === "impression" || kind === "addendum" || start >= firstFinding ? "later" : "opening";
}

function statementsOf(
  report: Report,
  observations: readonly Observation[],
  sentences: readonly Sentence[],
): Statement[] {
  const plain = indexable(report.text);
  const mentions = observations
    .flatMap((observation) => observation.evidence.map(({ start, end }) => ({ start, end, observation })))
    .sort(byPosition);
  let next = 0;
  return sentences.map(({ start, end, section, subheading }) => {
    const first = next;
    while ((mentions[next]?.start ?? Number.POSITIVE_INFINITY) < end) next++;
    const references = mentions.slice(first, next).map((mention) => ({
      start: mention.start,
      end: mention.end,
      observation: mention.observation,
      before: plain.slice(Math.max(start, mention.start - REACH), mention.start),
    }));
    // A wrapped line's break is a space, and offsets stay.
    return { start, end, section, subheading, text: plain.slice(start, end).replace(/[^\S ]/g, " "), references };
  });
}
