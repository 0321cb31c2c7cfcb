import { groupByKey, itemAt } from "../../collections.ts";
import { type Annotation, chainsOf, isMentionKind } from "../annotation.ts";
import { AMONG_MENTIONS, type AntecedentPair, antecedentPairs, type CandidateSearch } from "../features/antecedents.ts";
import { bucket } from "../features/feature-words.ts";
import { type FeatureTable, featuresOf } from "../features/pair-features.ts";
import type { DescribedMention, KindedSpan, Profile, Profiler } from "../features/profile.ts";
import { type ChooseSpans, chooseSpans, mentionClasses, offsetOf, reachOf, type SpanScores } from "../network/spans.ts";
import type { WordRange } from "../passage.ts";

/** No less likely span reaches a linker. The trainer's loss has the same floor. */
export const LEAST_PROBABILITY = 0.08;
/** The most proposals for each word of a window: well above the mentions of the densest corpus. */
const PROPOSALS_PER_WORD = 0.4;
const PROBABILITIES = [0.12, 0.18, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.93, 0.98];
/** A long document is learnt a window at a time. A run of this many pairs is about as large as those of training. */
export const PROPOSAL_PAIRS_PER_RUN = 1536;
/** Proposals are many, so each has fewer candidates than a mention. */
const AMONG_PROPOSALS: CandidateSearch = {
  most: 16,
  keysOf: (profile) => [...AMONG_MENTIONS.keysOf(profile), wordingOf(profile)],
};
const UNDESCRIBED = { kind: "finding", presence: "present", change: null } as const;

/** Gives the function from a span to its likeliest kind of mention, and the probability that it is any. */
function mentionReader(window: WordRange, scores: SpanScores): (span: WordRange) => Required<KindedSpan> {
  const classes = mentionClasses(scores);
  return ({ from, to }) => {
    const offset = offsetOf(scores, window, from, to);
    const byClass = classes.map((at) => itemAt(scores.probabilities, offset + at));
    const kind = itemAt(scores.labels, itemAt(classes, byClass.indexOf(Math.max(...byClass))) - 1);
    return { from, to, kind, probability: byClass.reduce((sum, value) => sum + value) };
  };
}

/** The usual choice of spans, each with its probability. */
export const chooseLikelySpans: ChooseSpans = (passage, window, scores) => {
  const asMention = mentionReader(window, scores);
  return chooseSpans(passage, window, scores).map((span) => ({ ...asMention(span), ...span }));
};

/**
 * Every span that may well be a mention. Where a corpus marks only what corefers, one window cannot tell which spans
 * are mentions: that is left to the linker, which sees the whole document.
 */
export const proposeSpans: ChooseSpans = (passage, window, scores) => {
  const attributes = chooseSpans(passage, window, scores).filter(({ kind }) => !isMentionKind(kind));
  const asMention = mentionReader(window, scores);
  const proposals: Required<KindedSpan>[] = [];
  for (let to = window.from + 1; to <= window.to; to++) {
    for (let from = to - reachOf(passage, window, to - 1); from < to; from++) {
      const span = asMention({ from, to });
      if (span.probability >= LEAST_PROBABILITY) proposals.push(span);
    }
  }
  const most = Math.ceil(PROPOSALS_PER_WORD * (window.to - window.from));
  const likeliest = proposals.sort((a, b) => b.probability - a.probability).slice(0, most);
  return [...likeliest, ...attributes].sort((a, b) => a.from - b.from || a.to - b.to);
};

/** The same for mentions that differ only in case, number or words such as *the*. */
function wordingOf({ content, head }: Profile): string {
  return [...new Set(content.map(({ stem }) => stem))].join(" ") || head.stem;
}

/** 0 if the spans are apart, and otherwise how their bounds lie. */
function nesting(mention: WordRange, earlier: WordRange): number {
  if (earlier.to <= mention.from) return 0;
  return 1 + Number(earlier.from === mention.from) + 2 * (1 + Math.sign(earlier.to - mention.to));
}

interface Proposal extends WordRange {
  probability: number;
  wording: string;
  text: string;
}

/** A proposal with those of its wording that end elsewhere, and the probability of the best other with its end. */
interface ProposalAmongOthers extends Proposal {
  elsewhere: Proposal[];
  rival: number;
}

/** Each of a pair's proposals has these, after the usual features. Stored models know them by their order. */
const PROPOSAL_FEATURES: FeatureTable<ProposalAmongOthers> = {
  probability: ({ probability }) => bucket(probability, PROBABILITIES),
  recurrences: ({ elsewhere }) => bucket(elsewhere.length, [1, 2, 3, 5, 8, 13, 21, 40]),
  probabilityElsewhere: ({ elsewhere }) => {
    const mass = elsewhere.reduce((sum, other) => sum + other.probability, 0);
    return elsewhere.length > 0 ? 1 + bucket(mass / elsewhere.length, PROBABILITIES) : 0;
  },
  oddsOverRival: ({ probability, rival }) => (rival > 0 ? 1 + bucket(probability / rival, [0.25, 0.5, 1, 2, 4]) : 0),
  words: ({ from, to }) => bucket(to - from, [2, 3, 4, 5, 7, 10]),
};
const proposalFeatures = featuresOf(PROPOSAL_FEATURES);

/** Of a proposal with an earlier one. These come last. */
const PROPOSAL_PAIR_FEATURES: FeatureTable<Proposal, Proposal> = {
  sameText: (a, b) =>
    a.text.toLowerCase() === b.text.toLowerCase() ? 2 + Number(a.text === b.text) : Number(a.wording === b.wording),
  nesting,
  wordDistance: (a, b) => bucket(a.from - b.to, [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096]),
};
const proposalPairFeatures = featuresOf(PROPOSAL_PAIR_FEATURES);

/** The pairs of proposals that a linker scores, as indices of `mentions`. */
export function proposalPairs(
  mentions: readonly DescribedMention[],
  spans: readonly KindedSpan[],
  profiler: Profiler,
): AntecedentPair[] {
  // In training only true mentions have labels, which would give them away among the proposals.
  const profiles = mentions.map(({ from, to }) => profiler.profileOf({ from, to, ...UNDESCRIBED }, []));
  const proposals = mentions.map(({ from, to, span }, at): Proposal => {
    const words = profiler.passage.words.slice(from, to).map((word) => word.text);
    const { probability = 1 } = itemAt(spans, span);
    return { from, to, probability, wording: wordingOf(itemAt(profiles, at)), text: words.join(" ") };
  });
  const byWording = groupByKey(proposals, ({ wording }) => wording);
  const byEnd = groupByKey(proposals, ({ to }) => to);
  const ofEach = proposals.map((proposal) => {
    const { from, to, wording } = proposal;
    const elsewhere = (byWording.get(wording) ?? []).filter((other) => other.to !== to);
    const rival = Math.max(...(byEnd.get(to) ?? []).map((other) => (other.from === from ? 0 : other.probability)));
    return proposalFeatures({ ...proposal, elsewhere, rival });
  });
  return antecedentPairs(profiles, AMONG_PROPOSALS).map((pair) => {
    const { first, second } = pair;
    const before = Buffer.concat([pair.features, itemAt(ofEach, first), itemAt(ofEach, second)]);
    return { ...pair, features: proposalPairFeatures(itemAt(proposals, first), itemAt(proposals, second), before) };
  });
}

/** Only the proposals that found a partner stay. */
export function withoutSingletons({ mentions, attributes }: Annotation): Annotation {
  const chains = chainsOf(mentions);
  const isChain = (entity: number): boolean => (chains.get(entity)?.length ?? 0) > 1;
  return {
    mentions: mentions.filter(({ entity }) => isChain(entity)),
    attributes: attributes
      .map((attribute) => ({ ...attribute, entities: attribute.entities.filter(isChain) }))
      .filter(({ entities }) => entities.length > 0),
  };
}
