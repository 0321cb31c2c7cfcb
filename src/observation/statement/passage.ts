import { type Annotation, type Attribute, chainsOf, type Mention } from "../../coref/annotation.ts";
import type { Sentence } from "../../report/sentences.ts";
import { byPosition, indexable, type Span } from "../../report/span.ts";
import { DEFINITE } from "../vocabulary/grammar.ts";
import { blank } from "../words.ts";

/** A mention with the text around it that can bear on it. */
export interface Passage {
  mention: Mention;
  sentence: Sentence;
  text: string;
  /** The entity's attributes that are nearer to this mention than to its others. */
  attributes: (Attribute & { text: string; before: string; after: string })[];
  /** The sentence up to the mention. */
  before: string;
  /** The sentence from the mention to the next one, with attributes blanked in `predicate`. */
  after: string;
  predicate: string;
  /** The next sentence, where it is on the same line, has no mention, and this sentence has no other. */
  sequel: string;
  /** The sentence's first words, up to its first mention. */
  subject: string;
  /** The sentence, as far as it is near the mention. */
  nearby: string;
  subheading: string;
  /** The lowest agreement on the mention and its link. */
  agreement: number | null;
}

/** No cue is further than this from its mention, and no real mention is longer. It keeps a report's cost linear. */
const REACH = 200;

/** A passage for each mention of a finding or device in a section that is read, in reading order. */
export function findPassages(text: string, sentences: readonly Sentence[], annotation: Annotation): Passage[] {
  const plain = indexable(text);
  const cut = (start: number, end: number) => plain.slice(start, Math.min(end, start + REACH));
  const cutBack = (start: number, end: number) => plain.slice(Math.max(start, end - REACH), end);
  const linked = new Map(annotation.links?.map((link) => [annotation.mentions[link.mention], link.agreement]));
  const mentions = annotation.mentions.filter(({ kind }) => kind !== "anatomy").sort(byPosition);
  const attributes = annotation.attributes.toSorted(byPosition);
  const unattributed = blank(plain, attributes);

  const passages = new Map<Mention, Passage>();
  const named = new Set<number>();
  for (const [index, mention] of mentions.entries()) {
    const at = firstIndex(sentences, ({ end }) => end > mention.start);
    const [sentence, following] = [sentences[at], sentences[at + 1]];
    if (!sentence || sentence.start >= mention.end) continue;
    const next = mentions[index + 1]?.start ?? plain.length;
    const stop = Math.min(sentence.end, next, mention.end + REACH);
    const isAlone = (mentions[index - 1]?.start ?? -1) < sentence.start && following && next >= following.end;
    const first = mentions[firstIndex(mentions, ({ start }) => start >= sentence.start)] ?? mention;
    // "The mass" under another organ's subheading is still where it was.
    const pointsBack = named.has(mention.entity) && DEFINITE.test(cut(mention.start, mention.end));
    named.add(mention.entity);
    const agreements = [mention.agreement, linked.get(mention)].filter((share) => share !== undefined);
    passages.set(mention, {
      mention,
      sentence,
      text: cut(mention.start, mention.end),
      attributes: [],
      before: cutBack(sentence.start, mention.start),
      after: cut(mention.end, stop),
      predicate: unattributed.slice(mention.end, stop) + (stop === sentence.end ? "." : ""),
      sequel: isAlone && /^ *$/.test(cut(sentence.end, following.start)) ? cut(following.start, following.end) : "",
      subject: cut(sentence.start, first.start),
      nearby: cutBack(sentence.start, mention.start) + cut(mention.start, sentence.end),
      subheading: sentence.subheading && !pointsBack ? cut(sentence.subheading.start, sentence.subheading.end) : "",
      agreement: agreements.length > 0 ? Math.min(...agreements) : null,
    });
  }

  const chains = chainsOf([...passages.keys()]);
  for (const attribute of attributes) {
    const sentence = sentences[firstIndex(sentences, ({ end }) => end > attribute.start)];
    if (!sentence || sentence.start >= attribute.end) continue;
    const { start, end } = attribute;
    const texts = { text: cut(start, end), before: cutBack(sentence.start, start), after: cut(end, sentence.end) };
    for (const entity of attribute.entities) {
      const owner = ownerOf(attribute, sentence, chains.get(entity) ?? []);
      if (owner) passages.get(owner)?.attributes.push({ ...attribute, ...texts });
    }
  }
  return [...passages.values()];
}

/** The mention before the attribute, unless only the one after it is in its sentence. */
function ownerOf(attribute: Span, sentence: Span, chain: readonly Mention[]): Mention | undefined {
  const at = firstIndex(chain, ({ start }) => start > attribute.start);
  const [earlier, later] = [chain[at - 1], chain[at]];
  if (earlier && earlier.end > sentence.start) return earlier;
  return later && later.start < sentence.end ? later : (earlier ?? later);
}

/** The first index from which on the test holds, or the length. */
function firstIndex<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const item = items[middle];
    if (item !== undefined && holds(item)) high = middle;
    else low = middle + 1;
  }
  return low;
}
