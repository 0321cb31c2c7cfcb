import type { Tensor } from "onnxruntime-node";
import { itemAt } from "../../item-at.ts";
import type { Span } from "../../report/span.ts";
import type { Annotation, Attribute } from "../annotation.ts";
import type { Terms } from "../terms.ts";
import { antecedentPairs } from "./antecedents.ts";
import { attachmentPairs, type Pair } from "./attachments.ts";
import { chooseAttachments, chooseEntities, type ScoredPair, stateOf } from "./decode.ts";
import { floats, type Graph, longs } from "./graph.ts";
import type { Passage, WordRange } from "./passage.ts";
import { type DescribedMention, profileOf, siteOfEach } from "./profile.ts";
import { chooseSpans, isMentionKind, type KindedSpan } from "./spans.ts";
import type { Tokenize } from "./tokenizer.ts";
import { TAGS_PER_TOKEN, toWindows } from "./windows.ts";

/** One fine-tuned network, ready to run. */
export interface Network {
  tokenize: Tokenize;
  terms: Terms;
  nested: boolean;
  embeddings: Graph;
  encoder: Graph;
  describer: Graph;
  linker: Graph;
}

/** Bounds the memory that the linker takes for a very long report. */
const PAIRS_PER_RUN = 4096;

interface Encoded {
  passage: Passage;
  spans: KindedSpan[];
  /** [word, hidden] */
  states: Float32Array;
}

interface Described {
  mentions: DescribedMention[];
  /** [span, width] */
  vectors: Float32Array;
}

function pairInputs(pairs: readonly Pair[]): Record<string, Tensor> {
  // ONNX Runtime's int8 operators refuse an empty tensor, so there is always one pair.
  const some = pairs.length > 0 ? pairs : [{ first: 0, second: 0, features: [0] }];
  return {
    pairs: longs(
      some.flatMap(({ first, second }) => [first, second]),
      [some.length, 2],
    ),
    features: longs(
      some.flatMap(({ features }) => features),
      [some.length, itemAt(some, 0).features.length],
    ),
  };
}

function scored(pairs: readonly Pair[], scores: Float32Array): ScoredPair[] {
  return pairs.map((pair, at) => ({ ...pair, score: itemAt(scores, at) }));
}

async function encode(network: Network, passage: Passage): Promise<Encoded> {
  const spans: KindedSpan[] = [];
  let states = new Float32Array();
  for (const window of toWindows(passage, await network.tokenize(passage.words), network.terms)) {
    const [tokens, words] = [window.ids.length, window.to - window.from];
    const embedded = await network.embeddings.run({ ids: longs(window.ids, [1, tokens]) });
    const output = await network.encoder.run({
      embeddings: floats(embedded("embeddings"), [1, tokens]),
      mask: longs(
        window.ids.map(() => 1),
        [1, tokens],
      ),
      tags: longs(window.tags, [1, tokens, TAGS_PER_TOKEN]),
      bounds: longs(window.bounds, [1, words, 2]),
    });
    const hidden = output("states").length / words;
    if (window.from === 0) states = new Float32Array(passage.words.length * hidden);
    states.set(output("states"), window.from * hidden);
    spans.push(...chooseSpans(passage, window, { probabilities: output("probabilities"), nested: network.nested }));
  }
  return { passage, spans, states };
}

async function describe(network: Network, { passage, spans, states }: Encoded): Promise<Described> {
  const pairs = attachmentPairs(passage, spans);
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
  const mentions = spans.flatMap(({ from, to, kind }, span) =>
    isMentionKind(kind)
      ? [{ from, to, kind, span, attributes: itemAt(attributes, span), ...stateOf(span, logits) }]
      : [],
  );
  return { mentions, vectors: output("vectors") };
}

async function link(
  network: Network,
  { passage, spans }: Encoded,
  { mentions, vectors }: Described,
): Promise<number[]> {
  const pairs = antecedentPairs(
    mentions.map((mention) => profileOf(mention, { passage, spans, terms: network.terms })),
  );
  const sites = siteOfEach(spans, mentions);
  const width = vectors.length / spans.length;
  const scores = new Float32Array(pairs.length);
  for (let at = 0; at < pairs.length; at += PAIRS_PER_RUN) {
    // A run gets only the spans that its pairs and their sites name, numbered anew.
    const numbers = new Map<number, number>();
    const numberOf = (span: number): number => numbers.get(span) ?? numbers.set(span, numbers.size).size - 1;
    const run = pairs.slice(at, at + PAIRS_PER_RUN).map(({ first, second, features }) => ({
      first: numberOf(itemAt(mentions, first).span),
      second: numberOf(itemAt(mentions, second).span),
      features,
    }));
    const runSites: number[] = [];
    for (const span of numbers.keys()) runSites.push(itemAt(sites, span) < 0 ? -1 : numberOf(itemAt(sites, span)));
    const runVectors = new Float32Array(numbers.size * width);
    for (const [span, number] of numbers)
      runVectors.set(vectors.subarray(span * width, (span + 1) * width), number * width);
    const inputs = { vectors: floats(runVectors, [numbers.size]), sites: longs(runSites, [numbers.size]) };
    scores.set((await network.linker.run({ ...inputs, ...pairInputs(run) }))("scores"), at);
  }
  return chooseEntities(mentions.length, scored(pairs, scores));
}

/** Finds the spans, describes them, and links the mentions among them. */
export async function annotateByNetwork(network: Network, passage: Passage): Promise<Annotation> {
  const encoded = await encode(network, passage);
  if (encoded.spans.length === 0) return { mentions: [], attributes: [] };
  const described = await describe(network, encoded);
  const entities = await link(network, encoded, described);

  const spanOf = ({ from, to }: WordRange): Span => ({
    start: itemAt(passage.words, from).start,
    end: itemAt(passage.words, to - 1).end,
  });
  const served = encoded.spans.map(() => new Set<number>());
  const mentions = described.mentions.map(({ kind, presence, change, attributes, ...range }, at) => {
    const entity = itemAt(entities, at);
    for (const attribute of attributes) itemAt(served, attribute).add(entity);
    return { ...spanOf(range), entity, kind, presence, change };
  });
  const attributes = encoded.spans.flatMap(({ kind, ...range }, at): Attribute[] => {
    const own = [...itemAt(served, at)];
    return isMentionKind(kind) || own.length === 0 ? [] : [{ ...spanOf(range), kind, entities: own }];
  });
  return { mentions, attributes };
}
