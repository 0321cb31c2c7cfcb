import { itemAt } from "../../item-at.ts";
import { overlaps, type Span } from "../../report/span.ts";
import { type Annotation, CHANGES, PRESENCES } from "../annotation.ts";
import type { Terms } from "../terms.ts";
import { antecedentPairs } from "./antecedents.ts";
import { attachmentPairs, type Pair } from "./attachments.ts";
import type { Passage, WordRange } from "./passage.ts";
import { type DescribedMention, profileOf, siteOfEach } from "./profile.ts";
import { MAX_SPAN_WORDS, reachOf, SPAN_KINDS } from "./spans.ts";
import type { Tokenize } from "./tokenizer.ts";
import { toWindows, type Window } from "./windows.ts";

/** A label that the loss leaves out. */
export const MASKED = -100;

interface LabelledPairs {
  /** [pair, 2], flat: indices of spans. */
  spans: number[];
  /** [pair, feature], a byte each, in Base64. */
  features: string;
  labels: number[];
}

/** One labelled document as the trainer takes it: numbers only. */
export interface Example {
  windows: Window[];
  /** For each word, how many widths a span that ends there can have. */
  reach: number[];
  /** [span, 2], flat: first and last word. */
  spans: number[];
  /** False where the corpus does not tell kinds of mention apart, or marks no attributes. */
  knowsKinds: boolean;
  knowsAttributes: boolean;
  /** For each span; 0 is kept for "no span". */
  kinds: number[];
  presences: number[];
  /** For each span; 0 is "no change stated". */
  changes: number[];
  attachments: LabelledPairs;
  /** For each span: the span of its site, or -1. */
  sites: number[];
  antecedents: LabelledPairs;
}

/** The words that a span touches, or null where the network does not read it. */
function rangeOf({ words }: Passage, span: Span): WordRange | null {
  const from = words.findIndex((word) => overlaps(word, span));
  const to = words.findLastIndex((word) => overlaps(word, span) && word.start < word.end) + 1;
  return from >= 0 && from < to ? { from: Math.max(from, to - MAX_SPAN_WORDS), to } : null;
}

function pack(pairs: Pair[], labels: number[]): LabelledPairs {
  const features = Buffer.concat(pairs.map((pair) => pair.features)).toString("base64");
  return { spans: pairs.flatMap(({ first, second }) => [first, second]), features, labels };
}

export async function toExample(
  passage: Passage,
  { mentions, attributes }: Annotation,
  { tokenize, terms }: { tokenize: Tokenize; terms: Terms },
): Promise<Example> {
  const windows = toWindows(passage, await tokenize(passage.words), terms);
  const reach = windows.flatMap((window) =>
    Array.from({ length: window.to - window.from }, (_, at) => reachOf(passage, window, window.from + at)),
  );
  const spans = [...mentions, ...attributes].flatMap((label) => {
    const range = rangeOf(passage, label);
    if (!range) return [];
    return [
      { from: Math.max(range.from, range.to - itemAt(reach, range.to - 1)), to: range.to, kind: label.kind, label },
    ];
  });
  spans.sort((a, b) => a.from - b.from || a.to - b.to);
  const entitiesAt = (at: number): number[] => {
    const { label } = itemAt(spans, at);
    return "entity" in label ? [label.entity] : label.entities;
  };
  const related = ({ first, second }: Pair): boolean => entitiesAt(first).includes(itemAt(entitiesAt(second), 0));

  const attachments = attachmentPairs(passage, spans);
  const attached = attachments.filter(related);
  const described = spans.flatMap(({ from, to, label }, span): DescribedMention[] => {
    const own = attached.filter((pair) => pair.second === span).map((pair) => pair.first);
    return "entity" in label ? [{ ...label, from, to, span, attributes: own }] : [];
  });
  const antecedents = antecedentPairs(described.map((mention) => profileOf(mention, { passage, spans, terms }))).map(
    (pair) => ({ ...pair, first: itemAt(described, pair.first).span, second: itemAt(described, pair.second).span }),
  );
  return {
    windows,
    reach,
    knowsKinds: true,
    knowsAttributes: true,
    spans: spans.flatMap(({ from, to }) => [from, to - 1]),
    kinds: spans.map(({ kind }) => SPAN_KINDS.indexOf(kind) + 1),
    presences: spans.map(({ label }) => ("entity" in label ? PRESENCES.indexOf(label.presence) : MASKED)),
    changes: spans.map(({ label }) =>
      "entity" in label ? (label.change ? CHANGES.indexOf(label.change) + 1 : 0) : MASKED,
    ),
    attachments: pack(attachments, attachments.map(related).map(Number)),
    sites: siteOfEach(spans, described),
    antecedents: pack(antecedents, antecedents.map(related).map(Number)),
  };
}
