import type { Attribute, AttributeKind } from "../coref/annotation.ts";
import type { Span } from "../report/span.ts";
import { bestAssignment } from "./assignment.ts";
import type { Chain } from "./chain-tallies.ts";
import { overlappingPairs, sharedLength } from "./match-mentions.ts";

/** An attribute as said of one entity: what site and size F1 count. */
export interface AttributeLink extends Span {
  kind: AttributeKind;
  entity: number;
  chain: Chain | undefined;
  matched: boolean;
}

export function linksOf(attributes: readonly Attribute[], chains: ReadonlyMap<number, Chain>): AttributeLink[] {
  return attributes.flatMap(({ start, end, kind, entities }) =>
    entities.map((entity) => ({ start, end, kind, entity, chain: chains.get(entity), matched: false })),
  );
}

/** Marks as many pairs as can match: one kind, half of the longer span shared, and entities that share a mention. */
export function markMatches(gold: readonly AttributeLink[], predicted: readonly AttributeLink[]): void {
  const rows = new Map(gold.map((link) => [link, new Map<AttributeLink, number>()]));
  for (const [truth, guess] of overlappingPairs(gold, predicted)) {
    const longer = Math.max(truth.end - truth.start, guess.end - guess.start);
    const sameEntity = guess.chain && truth.chain?.shared.has(guess.chain);
    if (sameEntity && truth.kind === guess.kind && 2 * sharedLength(truth, guess) >= longer)
      rows.get(truth)?.set(guess, 1);
  }
  const partners = bestAssignment([...rows.values()]);
  for (const [row, truth] of gold.entries()) {
    const guess = partners[row];
    if (guess) truth.matched = guess.matched = true;
  }
}
