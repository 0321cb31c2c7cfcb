import { itemAt, memoize } from "../collections.ts";
import type { SectionedText } from "../report/section.ts";
import { byPosition, type Span } from "../report/span.ts";
import { type Annotation, type Attribute, isMentionKind } from "./annotation.ts";
import { attachmentPairs } from "./features/attachments.ts";
import { type DescribedMention, type KindedSpan, Profiler } from "./features/profile.ts";
import { chooseAttachments, chooseEntities, type Linked, presenceDoubt, scored, stateOf } from "./network/decode.ts";
import { type Described, pairInputs, runLinker } from "./network/linker.ts";
import type { Network } from "./network/model-files.ts";
import { firstSpansOf, mentionEntropy, reachIn } from "./network/spans.ts";
import type { Window } from "./network/windows.ts";
import { hasLetterOrDigit, type Passage, toPassage, type WordRange, wordsIn } from "./passage.ts";
import { floats, longs } from "./runtime/graph.ts";
import type { Terms } from "./terms.ts";
import { PROPOSAL_PAIRS_PER_RUN, withoutSingletons } from "./variants/chains-only.ts";
import { candidatesFor, chooserFor, wholePassage } from "./variants/design.ts";
import { linkToEntities } from "./variants/entity-linker.ts";

/** What one member says of a document, and how unsure it is. */
export interface Reading {
  annotation: Annotation;
  doubt: Doubt;
}

export interface Doubt {
  /** The entropy of its choices of mentions and links, over the words that it read. */
  bitsPerWord: number;
  /** Of its least sure mention: the probability that it has another presence. */
  presence: number;
}

/** A member's forward pass: words, windows, spans, what is said of each mention, and chains. */
export async function forward(network: Network, input: SharedInput, signal?: AbortSignal): Promise<Reading> {
  const { passage, windowsBy, profilerFor } = input.prepare(network.design.wholeText ?? false);
  const windows = await windowsBy(network.windowsOf);
  const { spans, states, entropy } = await encode(network, passage, windows, signal);
  const described = await describe(network, passage, spans, states);
  const { entities, bits } = await link(network, described, profilerFor(network.terms));
  const annotation = toAnnotation(passage, described, entities);
  return {
    annotation: { ...(network.design.chainsOnly ? withoutSingletons(annotation) : annotation), entropy },
    doubt: { bitsPerWord: (entropy + bits) / Math.max(passage.words.length, 1), presence: described.presenceDoubt },
  };
}

/** One document, with the preparation that the members of a model do only once between them. */
export interface SharedInput {
  document: SectionedText;
  prepare(isWholeText: boolean): {
    passage: Passage;
    windowsBy(windowsOf: Network["windowsOf"]): Promise<Window[]>;
    profilerFor(terms: Terms): Profiler;
  };
}

export function shareInput(document: SectionedText): SharedInput {
  return {
    document,
    prepare: memoize((isWholeText) => {
      const passage = isWholeText ? wholePassage(document) : toPassage(document);
      return {
        passage,
        windowsBy: memoize((windowsOf) => windowsOf(passage)),
        profilerFor: memoize((terms) => new Profiler(passage, terms)),
      };
    }),
  };
}

interface Encoded {
  spans: KindedSpan[];
  /** [word, hidden] */
  states: Float32Array;
  /** Of the choice of mentions, in bits. */
  entropy: number;
}

/** Step 1: the encoder reads each window, and gives each word a state and each span a label, or none. */
export async function encode(
  network: Network,
  passage: Passage,
  windows: readonly Window[],
  signal?: AbortSignal,
): Promise<Encoded> {
  const { labels, nested } = network;
  const chooseSpans = chooserFor(network.design);
  const spans: KindedSpan[] = [];
  let states: Float32Array = new Float32Array();
  let entropy = 0;
  for (const window of windows) {
    signal?.throwIfAborted();
    const { ids, tags, bounds } = window;
    const firstSpans = firstSpansOf(reachIn(passage, window));
    const output = await network.encoder({ ids, tags, bounds, firstSpans });
    if (windows.length === 1) {
      states = output.states;
    } else {
      const hidden = output.states.length / (window.to - window.from);
      if (window.from === 0) states = new Float32Array(passage.words.length * hidden);
      states.set(output.states, window.from * hidden);
    }
    const scores = { probabilities: output.probabilities, firstSpans, labels, nested };
    // A row of dots is far from all that a network has learnt from, and it may take any of them for a finding.
    spans.push(...chooseSpans(passage, window, scores).filter((span) => wordsIn(passage, span).some(hasLetterOrDigit)));
    entropy += mentionEntropy(passage, window, scores);
  }
  return { spans, states, entropy };
}

/** Step 2: the describer gives each span a vector, each mention its presence and change, and each attribute its mentions. */
async function describe(
  network: Network,
  passage: Passage,
  spans: KindedSpan[],
  states: Float32Array,
): Promise<Described & { presenceDoubt: number }> {
  if (spans.length === 0) return { spans, mentions: [], vectors: states, presenceDoubt: 0 };
  const pairs = attachmentPairs(passage, spans, network);
  const output = await network.describer.run({
    states: floats(states, [passage.words.length]),
    spans: longs(
      spans.flatMap(({ from, to }) => [from, to - 1]),
      [spans.length, 2],
    ),
    ...pairInputs(pairs),
  });
  const attributes = spans.map((): number[] => []);
  for (const { first, second } of chooseAttachments(scored(pairs, output("attachment")))) {
    itemAt(attributes, second).push(first);
  }
  const logits = { presence: output("presence"), change: output("change") };
  const mentions: DescribedMention[] = [];
  spans.forEach(({ from, to, kind }, span) => {
    if (!isMentionKind(kind)) return;
    const { presence, change } = stateOf(span, logits);
    mentions.push({ from, to, kind, span, attributes: itemAt(attributes, span), presence, change });
  });
  const doubt = mentions.reduce((most, { span }) => Math.max(most, presenceDoubt(span, logits.presence)), 0);
  return { spans, mentions, vectors: output("vectors"), presenceDoubt: doubt };
}

/** Step 3: the linker scores each mention against earlier ones. */
async function link({ design, linker }: Network, described: Described, profiler: Profiler): Promise<Linked> {
  const { spans, mentions } = described;
  const pairs = candidatesFor(design, mentions, spans, profiler);
  // The entity linker's scores are no probabilities, so it counts as always in doubt.
  if (design.linker === "entities") return { entities: await linkToEntities(linker, described, pairs), bits: Infinity };
  const scores = await runLinker(linker, pairs, described, design.chainsOnly ? PROPOSAL_PAIRS_PER_RUN : undefined);
  return chooseEntities(mentions.length, scored(pairs, scores));
}

/** Step 4: ranges of words become offsets in the text, and attributes go from mentions to their entities. */
function toAnnotation({ words }: Passage, described: Described, entities: readonly number[]): Annotation {
  const spanOf = ({ from, to }: WordRange): Span => ({
    start: itemAt(words, from).start,
    end: itemAt(words, to - 1).end,
  });
  const owners = described.spans.map(() => new Set<number>());
  const mentions = described.mentions.map((mention, at) => {
    const { start, end } = spanOf(mention);
    const entity = itemAt(entities, at);
    for (const attribute of mention.attributes) itemAt(owners, attribute).add(entity);
    return { start, end, entity, kind: mention.kind, presence: mention.presence, change: mention.change };
  });
  const attributes = described.spans.flatMap((span, at): Attribute[] => {
    const own = [...itemAt(owners, at)];
    if (isMentionKind(span.kind) || own.length === 0) return [];
    const { start, end } = spanOf(span);
    return [{ start, end, kind: span.kind, entities: own }];
  });
  return { mentions: mentions.sort(byPosition), attributes: attributes.sort(byPosition) };
}
