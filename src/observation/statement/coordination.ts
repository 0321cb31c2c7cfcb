import type { Lexicon } from "../lexicon.ts";
import { SIDE_WORDS } from "../vocabulary/body.ts";
import { ADJECTIVE_ENDING, ARTICLES, CONJUNCTIONS, PREFIXES } from "../vocabulary/grammar.ts";
import { QUALIFIERS } from "../vocabulary/qualifiers.ts";
import { textsOf, wordsOf } from "../words.ts";

/**
 * The wordings that a list in one mention stands for: *pleural effusion* and *pericardial effusion* for
 * *pleural or pericardial effusion*. Empty where it has no list, or the list does not bear on the finding's name.
 */
export function spellOut(text: string, lexicon: Lexicon): string[] {
  const words = wordsOf(text);
  const texts = textsOf(words);
  const joint = texts.findLastIndex((word) => CONJUNCTIONS.has(word));
  if (joint < 1) return [];
  const terms = lexicon.findings.find(texts);
  if (terms.some(({ start, end }) => start < joint && joint < end)) return [];
  const last = texts.findIndex((word, at) => at > joint && !isModifier(word));
  const opensLast = ({ start, end }: { start: number; end: number }) => start > joint && start <= last && last < end;
  const place = lexicon.places.find(texts).find(opensLast);
  const term = terms.find((match) => opensLast(match) && match.end === texts.length);
  const ownEnd = place?.end ?? (term ? term.start + 1 : null);
  if (ownEnd === null) return [];

  const shared = text.slice(words[ownEnd]?.start ?? words.at(-1)?.start);
  const [first, ...others] = text
    .slice(0, words[joint]?.start)
    .split(/,|\/|\b(?:and|or)\b/i)
    .filter((item) => !textsOf(wordsOf(item)).every(isModifier));
  if (first === undefined) return [];
  const common = modifiersOf(first, lexicon);
  const withCommon = (item: string) => (isModifier(wordsOf(item)[0]?.text ?? "") ? item : `${common} ${item}`);
  const earlier = [first, ...others.map(withCommon)].map((item) =>
    isWhole(item, lexicon) ? item : `${item} ${shared}`,
  );
  return [...earlier, withCommon(text.slice(words[joint + 1]?.start))];
}

/** What stands before the first item describes them all: *acute* subdural or epidural hematoma. */
function modifiersOf(item: string, lexicon: Lexicon): string {
  const words = wordsOf(item);
  const texts = textsOf(words);
  const own = [lexicon.places, lexicon.findings].flatMap((terms) =>
    terms.find(texts).filter(({ end }) => end === texts.length),
  );
  return item.slice(0, words[Math.min(texts.length - 1, ...own.map(({ start }) => start))]?.start);
}

/** Whether the item has a head of its own, as in *discitis and osteomyelitis*. */
function isWhole(item: string, lexicon: Lexicon): boolean {
  const texts = textsOf(wordsOf(item));
  return lexicon.findings.find(texts).at(-1)?.end === texts.length && !ADJECTIVE_ENDING.test(texts.at(-1) ?? "");
}

function isModifier(word: string): boolean {
  const kind = QUALIFIERS.get(word)?.kind;
  return (
    [ARTICLES, SIDE_WORDS, PREFIXES].some((set) => set.has(word)) ||
    word === "new" ||
    kind === "severity" ||
    kind === "acuity"
  );
}
