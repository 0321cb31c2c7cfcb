import { itemAt } from "../../collections.ts";
import { isMentionKind, type SpanKind } from "../annotation.ts";
import type { Design } from "../manifest.ts";
import { type Passage, wordsIn } from "../passage.ts";
import { bucket, groupBits, LEADS, LINKS, leadOf, linkAt } from "./feature-words.ts";
import { type FeatureTable, featuresOf, type Pair } from "./pair-features.ts";
import type { KindedSpan } from "./profile.ts";

/** How many spans away an attribute's mention may be: more than any labelled one is. */
const MAX_SPANS_APART = 12;
/** How many earlier mentions an attribute on a line of its own chooses among, and how many sentences back they may be. */
const EARLIER_MENTIONS = 3;
const MAX_SENTENCES_BACK = 12;
/** A longer sentence is no field, and to search it for each of its attributes would take quadratic time. */
const MAX_FIELD_WORDS = 200;
/** A sentence with one of these says something of its own, and is no field of an earlier finding. */
const SELF_CONTAINED = new Set("is are appear appears normal unremarkable clear intact patent no without".split(" "));

/** An attribute, a mention that it may belong to, and what lies between them. */
interface Attachment {
  passage: Passage;
  labels: readonly SpanKind[];
  attribute: KindedSpan;
  mention: KindedSpan;
  isAttributeFirst: boolean;
  sentencesApart: number;
  wordsBetween: string[];
  spansBetween: KindedSpan[];
  /** A bit for each group of `LINKS` among the words between. */
  linksBetween: number;
}

/** A value up to 7, and which of the two spans comes first, as one category. */
function directed(value: (attachment: Attachment) => number): (attachment: Attachment) => number {
  return (attachment) => Math.min(value(attachment), 7) + (attachment.isAttributeFirst ? 8 : 0);
}

/** Whether a word of this group of `LINKS` stands between the two. */
function hasLinkBetween(group: number): (attachment: Attachment) => number {
  return directed(({ linksBetween }) => (linksBetween >> group) & 1);
}

/** Stored models know these by their order, so none may move. */
const ATTACHMENT_FEATURES: FeatureTable<Attachment> = {
  label: ({ labels, attribute }) => labels.indexOf(attribute.kind),
  wordsBetween: directed(({ wordsBetween }) => bucket(wordsBetween.length, [1, 2, 3, 5, 8, 12, 20])),
  mentionsBetween: directed(({ spansBetween }) => spansBetween.filter(({ kind }) => isMentionKind(kind)).length),
  sameKindBetween: directed(
    ({ spansBetween, attribute }) => spansBetween.filter(({ kind }) => kind === attribute.kind).length,
  ),
  spansBetween: directed(({ spansBetween }) => spansBetween.length),
  sentencesApart: directed(({ sentencesApart }) => sentencesApart),
  linkBeforeAttribute: ({ passage, attribute }) => linkAt(passage, attribute.from - 1),
  linkAfterAttribute: ({ passage, attribute }) => linkAt(passage, attribute.to),
  linkBeforeMention: ({ passage, mention }) => linkAt(passage, mention.from - 1),
  linkAfterMention: ({ passage, mention }) => linkAt(passage, mention.to),
  leadBetween: directed(({ wordsBetween }) => leadOf(groupBits(wordsBetween, LEADS))),
  ofBetween: hasLinkBetween(1),
  placeBetween: hasLinkBetween(2),
  listBetween: hasLinkBetween(3),
  commaBetween: hasLinkBetween(4),
  withBetween: hasLinkBetween(5),
  verbBetween: hasLinkBetween(6),
  measureBetween: hasLinkBetween(7),
  breakBetween: hasLinkBetween(8),
};
const attachmentFeatures = featuresOf(ATTACHMENT_FEATURES);

/** Whether the span is the value of a field (*Size: 9 mm*), or part of a fragment (*Roughly 9 cm across*). */
function isFieldValue(passage: Passage, span: KindedSpan): boolean {
  const sentence = itemAt(passage.sentences, itemAt(passage.words, span.from).sentence);
  if (sentence.to - sentence.from > MAX_FIELD_WORDS) return false;
  const words = wordsIn(passage, sentence);
  const isLabel = words.indexOf(":") >= span.to - sentence.from;
  return !isLabel && !words.some((word) => SELF_CONTAINED.has(word));
}

/**
 * Each attribute (`first`) with each mention (`second`) of its sentence. Where the design attaches back and the
 * sentence has none, with the last mentions before it in its section.
 */
export function attachmentPairs(
  passage: Passage,
  spans: readonly KindedSpan[],
  { design, labels }: { design: Design; labels: readonly SpanKind[] },
): Pair[] {
  const sentenceOf = (at: number): number => itemAt(passage.words, itemAt(spans, at).from).sentence;
  const sectionOf = (at: number): string => itemAt(passage.sentences, sentenceOf(at)).section;
  function pairOf(first: number, second: number): Pair {
    const [early, late] = [Math.min(first, second), Math.max(first, second)];
    const wordsBetween = wordsIn(passage, { from: itemAt(spans, early).to, to: itemAt(spans, late).from });
    const features = attachmentFeatures({
      passage,
      labels,
      attribute: itemAt(spans, first),
      mention: itemAt(spans, second),
      isAttributeFirst: first < second,
      sentencesApart: sentenceOf(late) - sentenceOf(early),
      wordsBetween,
      spansBetween: spans.slice(early + 1, late),
      linksBetween: groupBits(wordsBetween, LINKS),
    });
    return { first, second, features };
  }
  return spans.flatMap((span, first) => {
    if (isMentionKind(span.kind)) return [];
    const near: number[] = [];
    for (let at = Math.max(first - MAX_SPANS_APART, 0); at <= first + MAX_SPANS_APART && at < spans.length; at++) {
      if (isMentionKind(itemAt(spans, at).kind)) near.push(at);
    }
    const isEarlier = (at: number): boolean =>
      at < first && sentenceOf(first) - sentenceOf(at) <= MAX_SENTENCES_BACK && sectionOf(at) === sectionOf(first);
    const own = near.filter((second) => sentenceOf(second) === sentenceOf(first));
    const looksBack = own.length === 0 && design.attachesBack && isFieldValue(passage, span);
    return (looksBack ? near.filter(isEarlier).slice(-EARLIER_MENTIONS) : own).map((second) => pairOf(first, second));
  });
}
