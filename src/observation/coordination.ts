import type { Lexicon } from "./lexicon.ts";
import { SIDE_WORDS } from "./vocabulary/body.ts";
import { ADJECTIVE_ENDING, ARTICLES, CONJUNCTIONS } from "./vocabulary/grammar.ts";
import { QUALIFIERS } from "./vocabulary/qualifiers.ts";
import { textsOf, wordsOf } from "./words.ts";

/**
 * The wordings that a mention with a shared head stands for: *pleural effusion* and *pericardial effusion* for
 * *pleural or pericardial effusion*. Empty where it has no list, or the list does not bear on the finding's name.
 */
export function spellOut(text: string, lexicon: Lexicon): string[] {
  const words = wordsOf(text);
  const texts = textsOf(words);
  const joint = texts.findLastIndex((word) => CONJUNCTIONS.has(word));
  const terms = lexicon.findings.find(texts);
  if (joint < 1 || terms.some(({ start, end }) => start < joint && joint < end)) return [];
  const last = texts.findIndex((word, at) => at > joint && !isModifier(word));
  const [opening, place] = [terms, lexicon.places.find(texts)].map((all) =>
    all.find(({ start, end }) => start > joint && start <= last && last < end),
  );
  if (!opening && !place) return [];
  const shared = text.slice(words[place?.end ?? (opening?.start ?? last) + 1]?.start ?? words.at(-1)?.start);
  const items = text.slice(0, words[joint]?.start).split(/,|\/|\b(?:and|or)\b/i);
  const earlier = items.flatMap((item) => {
    const own = textsOf(wordsOf(item));
    if (own.every(isModifier)) return [];
    const isWhole = lexicon.findings.find(own).at(-1)?.end === own.length && !ADJECTIVE_ENDING.test(own.at(-1) ?? "");
    return isWhole ? item.trim() : `${item.trim()} ${shared}`;
  });
  // What stands before the first item describes them all: "acute subdural or epidural hematoma".
  const common = text.slice(0, words[texts.findIndex((word) => !isModifier(word))]?.start);
  const isDescribed = texts.slice(joint + 1, last).some((word) => !ARTICLES.has(word));
  const final = `${isDescribed ? "" : common}${text.slice(words[joint + 1]?.start)}`;
  return earlier.length > 0 ? [...earlier, final] : [];
}

function isModifier(word: string): boolean {
  const kind = QUALIFIERS.get(word)?.kind;
  return ARTICLES.has(word) || SIDE_WORDS.has(word) || word === "new" || kind === "severity" || kind === "acuity";
}
