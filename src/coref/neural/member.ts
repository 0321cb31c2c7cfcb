import { itemAt } from "../../item-at.ts";
import { byPosition, type Span } from "../../report/span.ts";
import type { Annotation, Attribute } from "../annotation.ts";
import type { Terms } from "../terms.ts";
import { antecedentPairs } from "./antecedents.ts";
import { attachmentPairs, type Pair } from "./attachments.ts";
import { chooseAttachments, chooseEntities, type ScoredPair, stateOf } from "./decode.ts";
import { floats, type Graph, longs } from "./graph.ts";
import type { Passage, WordRange } from "./passage.ts";
import { type DescribedMention, profileOf, siteOfEach } from "./profile.ts";
import { pairInputs, runLinker } from "./run-pairs.ts";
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
  const context = { passage, spans, terms: network.terms };
  const pairs = antecedentPairs(mentions.map((mention) => profileOf(mention, context)));
  const spanPairs = pairs.map(({ first, second, features }) => ({
    first: itemAt(mentions, first).span,
    second: itemAt(mentions, second).span,
    features,
  }));
  const scores = await runLinker(network.linker, spanPairs, { vectors, sites: siteOfEach(spans, mentions) });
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
  return { mentions: mentions.sort(byPosition), attributes: attributes.sort(byPosition) };
}
