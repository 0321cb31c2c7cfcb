import { itemAt } from "../../collections.ts";
import { RadthreadError } from "../../error.ts";
import { overlaps, type Span } from "../../report/span.ts";
import { isMentionKind, type SpanKind } from "../annotation.ts";
import type { KindedSpan } from "../features/profile.ts";
import type { Passage, WordRange } from "../passage.ts";
import { bitsOf, likeliest } from "./decode.ts";

/** Longer than all but one in a thousand labelled spans. A longer one is learnt by its last words. */
export const MAX_SPAN_WORDS = 18;

/** The least probability that a span ends at a word, for one to be chosen there. */
const SPAN_THRESHOLD = 0.45;

/** What a member's encoder says of every span of a window. */
export interface SpanScores {
  /** [span, class]. Class 0 is "no span", and the others are the `labels`. */
  probabilities: Float32Array;
  /** As `firstSpansOf` gives them. */
  firstSpans: readonly number[];
  labels: readonly SpanKind[];
  /** Whether the member's spans may lie inside each other. */
  nested: boolean;
}

export type ChooseSpans = (passage: Passage, window: WordRange, scores: SpanScores) => KindedSpan[];

/** The words that a span touches, or null where the network does not read it. */
export function rangeOf({ words }: Passage, span: Span): WordRange | null {
  const from = words.findIndex((word) => overlaps(word, span));
  const to = words.findLastIndex((word) => overlaps(word, span) && word.start < word.end) + 1;
  return from >= 0 && from < to ? { from: Math.max(from, to - MAX_SPAN_WORDS), to } : null;
}

/** How many widths a span that ends at this word can have without leaving its sentence or window. */
export function reachOf(passage: Passage, window: WordRange, last: number): number {
  const word = itemAt(passage.words, last);
  if (word.start === word.end) return 0;
  const first = Math.max(itemAt(passage.sentences, word.sentence).from, window.from);
  return Math.min(last + 1 - first, MAX_SPAN_WORDS);
}

/** The reach of each word of a window. */
export function reachIn(passage: Passage, window: WordRange): number[] {
  const reach: number[] = [];
  for (let last = window.from; last < window.to; last++) reach.push(reachOf(passage, window, last));
  return reach;
}

/**
 * The spans within reach are numbered by their last word, and then narrowest first. This gives the number of each word's
 * first, and then the count. Each word has at least one, as ONNX Runtime's int8 operators refuse an empty tensor.
 */
export function firstSpansOf(reach: readonly number[]): number[] {
  let count = 0;
  const firsts = [count];
  for (const widths of reach) {
    count += Math.max(widths, 1);
    firsts.push(count);
  }
  return firsts;
}

/** Where the classes of the span from `from` to `to` start among the window's probabilities. */
export function offsetOf({ labels, firstSpans }: SpanScores, window: WordRange, from: number, to: number): number {
  return (itemAt(firstSpans, to - 1 - window.from) + to - 1 - from) * (labels.length + 1);
}

interface ScoredSpan extends KindedSpan {
  score: number;
}

/**
 * The likely spans that end before the word `to`. Doubt about where a span starts, or about its kind, must not lose
 * the span: so the likeliest is scored with the probability of all the others as well.
 */
function spansEndingAt(passage: Passage, window: WordRange, scores: SpanScores, to: number): ScoredSpan[] {
  const { probabilities, labels } = scores;
  const earliest = to - reachOf(passage, window, to - 1);
  const spans: ScoredSpan[] = [];
  let total = 0;
  for (let from = to - 1; from >= earliest; from--) {
    const at = offsetOf(scores, window, from, to);
    const score = 1 - itemAt(probabilities, at);
    total += score;
    if (score < SPAN_THRESHOLD / MAX_SPAN_WORDS) continue;
    spans.push({ from, to, kind: itemAt(labels, likeliest(probabilities, at + 1, labels.length)), score });
  }
  if (total < SPAN_THRESHOLD) return [];
  const [best] = spans.sort((a, b) => b.score - a.score);
  if (best) best.score = Math.min(total, 1);
  return spans;
}

function clash(a: WordRange, b: WordRange, nested: boolean): boolean {
  if (a.to <= b.from || b.to <= a.from) return false;
  return !nested || (a.from - b.from) * (a.to - b.to) > 0;
}

/** Chooses a window's spans, likeliest first. */
export function chooseSpans(passage: Passage, window: WordRange, scores: SpanScores): KindedSpan[] {
  const { probabilities, firstSpans, labels, nested } = scores;
  const classes = probabilities.length / itemAt(firstSpans, window.to - window.from);
  if (classes !== labels.length + 1) {
    const fault = `a member has ${labels.length} span labels, but its encoder gives ${classes - 1}`;
    throw new RadthreadError("bad-model", `${fault}; restore the model's manifest from a good copy`);
  }
  const likely: ScoredSpan[] = [];
  for (let to = window.from + 1; to <= window.to; to++) likely.push(...spansEndingAt(passage, window, scores, to));
  const chosen: KindedSpan[] = [];
  for (const { from, to, kind, score } of likely.sort((a, b) => b.score - a.score)) {
    const span = { from, to, kind };
    if (score >= SPAN_THRESHOLD && !chosen.some((other) => clash(span, other, nested))) chosen.push(span);
  }
  return chosen.sort((a, b) => a.from - b.from || a.to - b.to);
}

/** The classes that are kinds of mention. */
export function mentionClasses({ labels }: SpanScores): number[] {
  return labels.flatMap((label, at) => (isMentionKind(label) ? [at + 1] : []));
}

/** The sum, over every span that a window may hold, of the entropy of whether it is a mention. */
export function mentionEntropy(passage: Passage, window: WordRange, scores: SpanScores): number {
  const classes = mentionClasses(scores);
  let bits = 0;
  for (let to = window.from + 1; to <= window.to; to++) {
    const earliest = to - reachOf(passage, window, to - 1);
    for (let from = to - 1; from >= earliest; from--) {
      const at = offsetOf(scores, window, from, to);
      let mention = 0;
      for (const kind of classes) mention += scores.probabilities[at + kind] ?? 0;
      bits += bitsOf(mention);
    }
  }
  return bits;
}
