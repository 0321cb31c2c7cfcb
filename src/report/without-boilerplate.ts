import { type Line, linesOf, textBefore } from "./lines.ts";
import { splitSentences } from "./sentences.ts";
import type { Span } from "./span.ts";
import { BANNER, CREDENTIAL, DISCLAIMER, FIELD, OPENING_SIGNATURE, SIGNATURE } from "./vocabulary/boilerplate.ts";
import { FINDING_CUE } from "./vocabulary/cues.ts";
import { UNFINISHED_AFTER } from "./vocabulary/words.ts";

/** Banners, names and clerical fields are short. */
const MAX_LINE = 160;
const SIGNATURES = new RegExp(`${SIGNATURE}|(?<=^\\W{0,40}|[.!?][\\s,*]{1,6})${OPENING_SIGNATURE}`, "i");
const BANNER_LINE = new RegExp(`^[\\W_]*(?:${BANNER}[\\W_]*)?$`, "i");
const FIELD_LINE = new RegExp(`^${FIELD}\\.? ?[:#]`, "i");
const NAME = String.raw`(?:\p{Lu}[\p{L}.'’-]*,? ){1,5}`;
const NAME_LINE = new RegExp(`^(?:${NAME}(?:${CREDENTIAL.source},? ?)+|Dr\\.? ${NAME}?\\p{Lu}[\\p{L}'’-]+)$`, "u");
/** What follows a signature and belongs to it: a name, a title, a date, a time or a telephone number. */
const SIGNATURE_LINE =
  /^(?:\p{Lu}[\p{Ll}.'’-]+,? ){1,5}\p{Lu}[\p{Ll}'’-]+$|\d:\d\d|\d[/.-]\d+[/.-]\d+\W*$|\b(?:radiologist|radiology)\b/iu;
const DISCLAIMERS = new RegExp(DISCLAIMER, "i");

/** The parts of a span that are left without signatures, banners, clerical fields and standard disclaimers. */
export function withoutBoilerplate(plain: string, span: Span): Span[] {
  return subtract(plain, span, clericalSpans(plain, span)).flatMap((part) => {
    const isDisclaimer = ({ start, end }: Span) => DISCLAIMERS.test(plain.slice(start, end));
    return isDisclaimer(part) ? subtract(plain, part, splitSentences(plain, part).filter(isDisclaimer)) : [part];
  });
}

/** Without white space, or the commas that some exports leave for line breaks, at its edges. */
export function trimSpan(plain: string, span: Span): Span {
  let { start, end } = span;
  while (start < end && /[\s,]/.test(plain[start] ?? "")) start++;
  while (start < end && /[\s,]/.test(plain[end - 1] ?? "")) end--;
  return { start, end };
}

function clericalSpans(plain: string, span: Span): Span[] {
  const spans: Span[] = [];
  let isSigned = false;
  for (const line of linesOf(plain, span)) {
    const signature = signatureIn(plain, line);
    if (signature) spans.push(signature);
    else if (isClerical(plain, line, isSigned)) spans.push(line);
    else isSigned = false;
    isSigned ||= signature?.end === line.end || (line.text.length < MAX_LINE && NAME_LINE.test(line.text));
  }
  return spans;
}

/** A signature runs to the end of its line, or to a sentence that reports a finding. */
function signatureIn(plain: string, line: Line): Span | null {
  const match = SIGNATURES.exec(line.text);
  if (!match) return null;
  const opensLine = !/\w/.test(line.text.slice(0, match.index));
  const start = opensLine ? line.start : line.start + match.index;
  if (opensLine && isWrapped(plain, line) && !/electronic/i.test(match[0])) return null;
  const finding = splitSentences(plain, { start, end: line.end }).find((s) =>
    FINDING_CUE.test(plain.slice(s.start, s.end)),
  );
  return finding?.start === start ? null : { start, end: finding?.start ?? line.end };
}

function isClerical(plain: string, line: Line, isSigned: boolean): boolean {
  const { text } = line;
  if (!/[\p{L}\d]/u.test(text)) return true;
  if (text.length > MAX_LINE || FINDING_CUE.test(text)) return false;
  if (isSigned && (CREDENTIAL.test(text) || isSignatureLine(text))) return true;
  return (BANNER_LINE.test(text) || FIELD_LINE.test(text) || NAME_LINE.test(text)) && !isWrapped(plain, line);
}

function isSignatureLine(text: string): boolean {
  return SIGNATURE_LINE.test(text) && !/\p{Ll}{3} \p{Ll}{3}/u.test(text);
}

/** Whether the line goes on with the sentence of the line above. */
function isWrapped(plain: string, line: Line): boolean {
  const { word } = textBefore(plain, line.start);
  return UNFINISHED_AFTER.has(word.toLowerCase()) || (word !== "" && /^\p{Ll}[^:]*$/u.test(line.text));
}

function subtract(plain: string, span: Span, holes: readonly Span[]): Span[] {
  const starts = [span.start, ...holes.map((hole) => hole.end)];
  return starts
    .map((start, at) => trimSpan(plain, { start, end: holes[at]?.start ?? span.end }))
    .filter(({ start, end }) => /[\p{L}\d]/u.test(plain.slice(start, end)));
}
