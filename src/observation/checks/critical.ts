import type { Terms } from "../../coref/terms.ts";
import { byPosition } from "../../report/span.ts";
import type { Finding } from "../findings.ts";
import type { Concept, CriticalRule, Lexicon } from "../lexicon.ts";
import type { Check } from "../observation.ts";
import { findPlaces, liesIn } from "../places.ts";
import { headEnd } from "../statement/naming.ts";
import type { Statement } from "../statement/statement.ts";
import {
  CLAUSE_BREAKS,
  DOUBTED,
  LACKING,
  OWNED_BY,
  PASSED_BY,
  SUSPECTED,
  WITHHOLDING,
} from "../vocabulary/critical.ts";
import { DEFINITE } from "../vocabulary/grammar.ts";
import { PAST, PAST_WHEN_CHRONIC } from "../vocabulary/qualifiers.ts";
import { textsOf, wordsOf } from "../words.ts";
import { checkOn } from "./sections.ts";

/** How many words back a denial reaches: *without any convincing evidence of rupture*. */
const DENIAL_REACH = 6;
/** How many mentions back the thing that a mention is said of can be. */
const OWNER_REACH = 4;

interface RuleContext {
  lexicon: Lexicon;
  /** The words of the other mentions that one may be said of. */
  ownersOf(statement: Statement): string[][];
}

/** A check for each finding that is critical by its name, or by one of the lexicon's rules. */
export function checkCritical(findings: readonly Finding[], lexicon: Lexicon): Check[] {
  const context = { lexicon, ownersOf: indexOwners(findings) };
  const labels = new Map(findings.map((finding) => [finding.observation.id, labelOf(finding, context)]));
  return findings.flatMap((finding) => {
    const { id, members } = finding.observation;
    const label = labels.get(id);
    const isRepeated = members.some((member) => labels.get(member));
    return label && !isRepeated ? checkOn("critical", [finding], `${label}: a critical finding`) : [];
  });
}

/** What to call the finding in its check. Null where it is not critical. */
function labelOf(finding: Finding, context: RuleContext): string | null {
  const { concept, statements, observation } = finding;
  const { name, members } = observation;
  if (concept?.critical && members.length === 0 && isAffirmed(finding) && isCurrent(finding)) return name;
  const { criticalRules, criticalWordings } = context.lexicon;
  // One search spares most findings a search for each rule.
  const worded = statements.flatMap(namingRuns).filter((run) => criticalWordings.find(run).length > 0);
  const isAbout = ({ finding: names, wording }: CriticalRule): boolean =>
    (concept !== null && names.includes(concept.name)) ||
    (wording !== undefined && worded.some((run) => endsIn(run, wording)));
  const rule = criticalRules.find((one) => isAbout(one) && meets(finding, one, context));
  return rule ? (rule.label ?? name) : null;
}

function isAffirmed({ observation: { presence, conflicts } }: Finding): boolean {
  return presence === "present" || conflicts.some(({ values }) => values.includes("present"));
}

/** Neither stable nor long past. A device in the wrong place is no better for being unchanged. */
function isCurrent({ observation: { name, kind, change, qualifiers } }: Finding): boolean {
  if (change !== null) return change !== "stable" || kind === "device";
  const isPast = (value: string) => PAST.has(value) || (value === "chronic" && PAST_WHEN_CHRONIC.test(name));
  const acuities = qualifiers.filter((qualifier) => qualifier.kind === "acuity");
  return acuities.length === 0 || !acuities.every(({ value }) => isPast(value));
}

function meets(finding: Finding, rule: CriticalRule, { lexicon, ownersOf }: RuleContext): boolean {
  const { observation, statements } = finding;
  const { at, minSizeMm } = rule;
  if (!hasPresence(finding, rule.presence)) return false;
  const counted = rule.presence === "absent" ? statements : statements.filter(({ presence }) => presence !== "absent");
  const qualifiers = observation.qualifiers.map(({ value }) => textsIn(value));
  const said = [...counted.flatMap(saidOf), ...qualifiers];
  const owners = counted.flatMap(ownersOf);
  const places = observation.kind === "device" ? placesOfTip(counted, lexicon) : counted.flatMap(placesOf);
  return (
    (at.length === 0 || places.some((place) => liesIn(place, at))) &&
    (!rule.with || states(said, rule.with)) &&
    (!rule.unless || !states(said, rule.unless)) &&
    (!rule.of || states(owners, rule.of)) &&
    (!rule.notOf || !states(owners, rule.notOf)) &&
    (rule.change.length === 0 || rule.change.some((change) => change === observation.change)) &&
    (minSizeMm === undefined || observation.sizeMm.some((axis) => axis >= minSizeMm))
  );
}

function hasPresence(finding: Finding, wanted: CriticalRule["presence"]): boolean {
  const { statements, observation } = finding;
  if (wanted === "absent") return observation.change !== "resolved" && statements.some(saysAbsent);
  const isSuspected = wanted === "suspected" && observation.presence === "uncertain" && statements.some(suspects);
  return (isAffirmed(finding) || isSuspected) && isCurrent(finding);
}

/** *No flow* is a negative mention, *absent flow* a positive one, and *no absent flow* says that there is flow. */
function saysAbsent({ presence, words }: Statement): boolean {
  if (words.every((word) => LACKING.has(word))) return presence !== "uncertain";
  return presence === (words.some((word) => LACKING.has(word)) ? "present" : "absent");
}

function suspects({ presence, excerpt: { before, text, after } }: Statement): boolean {
  const sentence = `${before}${text}${after}`;
  return presence === "uncertain" && SUSPECTED.test(sentence) && !DOUBTED.test(sentence);
}

/** The words that name a mention's finding. In *heart tones are absent*, what is absent is marked as the site. */
function namingRuns({ words, excerpt }: Statement): string[][] {
  return words.every((word) => LACKING.has(word)) ? excerpt.attributes.map(({ text }) => textsIn(text)) : [words];
}

function endsIn(run: readonly string[], phrases: Terms): boolean {
  return phrases
    .find(run)
    .some(({ start, end }) => run[start - 1] !== "non" && [run.length, headEnd(run)].includes(end));
}

function textsIn(text: string): string[] {
  return textsOf(wordsOf(text));
}

/** The runs of words that describe a mention's finding: its own, its sites, and what follows up to the next mention. */
function saidOf({ words, excerpt: { attributes, after, sequel } }: Statement): string[][] {
  const texts = [...attributes.map(({ text }) => text), after, DEFINITE.test(sequel) ? sequel : ""];
  return [words, ...texts.map(textsIn)];
}

/** Whether any run holds one of the phrases, and does not deny or merely fear it. */
function states(runs: readonly string[][], phrases: Terms): boolean {
  return runs.some((words) =>
    phrases.find(words).some(({ start }) => {
      const before = words.slice(Math.max(0, start - DENIAL_REACH), start);
      const clause = before.slice(before.findLastIndex((word) => CLAUSE_BREAKS.has(word)) + 1);
      return before.at(-1) !== "non" && !clause.some((word) => WITHHOLDING.has(word));
    }),
  );
}

function placesOf({ around }: Statement): readonly Concept[] {
  return around.places.length > 0 ? around.places : around.subject;
}

/** Where a device ends: the last site that the report gives it, or else the place in its name. */
function placesOfTip(statements: readonly Statement[], lexicon: Lexicon): Concept[] {
  const sites = statements.flatMap(({ excerpt }) => excerpt.attributes);
  const last = sites.findLast(({ kind, before }) => kind === "site" && !PASSED_BY.test(before));
  const matches = last ? findPlaces(textsIn(last.text), null, lexicon) : statements.flatMap(({ places }) => places);
  return matches.map(({ place }) => place);
}

/** A mention is said of the one that its preposition leads to (*rupture of the aneurysm*), or else of those before it. */
function indexOwners(findings: readonly Finding[]): RuleContext["ownersOf"] {
  const all = findings
    .flatMap(({ statements, observation }) => statements.map((statement) => ({ statement, name: observation.name })))
    .sort((a, b) => byPosition(a.statement.excerpt.mention, b.statement.excerpt.mention));
  const positions = new Map(all.map(({ statement }, at) => [statement, at]));
  const wordings = ({ statement, name }: (typeof all)[number]) =>
    [statement.wording, name].map((text) => textsIn(statement.presence === "absent" ? `no ${text}` : text));
  return (statement) => {
    const { sentence, subheading, after, attributes, mention } = statement.excerpt;
    const at = positions.get(statement) ?? 0;
    const next = all[at + 1];
    const link = OWNED_BY.exec(after)?.[0];
    if (link === after && next?.statement.excerpt.sentence === sentence) return wordings(next);
    if (link && attributes.some(({ start }) => start >= mention.end)) return [];
    const earlier = all.slice(Math.max(0, at - OWNER_REACH), at);
    const inSentence = earlier.filter((other) => other.statement.excerpt.sentence === sentence);
    const isPlaced = attributes.length + statement.places.length + statement.around.subject.length > 0;
    if (inSentence.length > 0 || isPlaced) return inSentence.flatMap(wordings);
    return earlier
      .slice(-1)
      .filter(({ statement: { excerpt } }) => excerpt.sentence.section === sentence.section)
      .filter(({ statement: { excerpt } }) => excerpt.subheading === subheading)
      .flatMap(wordings);
  };
}
