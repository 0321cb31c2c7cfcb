import { chainsOf } from "../coref/annotation.ts";
import type { Extent, LabelledMention } from "../corpus/document.ts";
import type { Comparison } from "./compare.ts";

/** The most harmful first. */
export const MISTAKE_KINDS = [
  "false present",
  "wrong presence",
  "merged chains",
  "split chain",
  "missed mention",
  "spurious mention",
  "wrong change",
  "missed attribute",
  "spurious attribute",
] as const;

export interface Mistake {
  kind: (typeof MISTAKE_KINDS)[number];
  /** The words at fault. For a chain, its mentions, grouped as the other side groups them. */
  groups: Extent[][];
  detail: string;
}

/** Every difference between a document's gold and its prediction, singletons included. */
export function findMistakes({ mentions, attributes, labels }: Comparison): Mistake[] {
  const { gold, predicted, partners } = mentions;
  const goldPartners = new Map([...partners].map(([truth, guess]) => [guess, truth]));
  const mistakes: Mistake[] = [];
  const add = (kind: Mistake["kind"], extent: Extent, detail: string) =>
    mistakes.push({ kind, groups: [[extent]], detail });

  for (const truth of gold) {
    const guess = partners.get(truth);
    if (!guess) add("missed mention", truth, `gold ${truth.entity}`);
    if (guess && labels.includes("presence") && guess.presence !== truth.presence) {
      const harmful = truth.presence === "absent" && guess.presence === "present";
      add(harmful ? "false present" : "wrong presence", truth, `gold ${truth.presence}, predicted ${guess.presence}`);
    }
    if (guess && labels.includes("change") && guess.change !== truth.change) {
      add("wrong change", truth, `gold ${truth.change ?? "none"}, predicted ${guess.change ?? "none"}`);
    }
  }
  for (const guess of predicted)
    if (!goldPartners.has(guess)) add("spurious mention", guess, `predicted ${guess.entity}`);
  for (const { entity, others, groups } of dividedChains(gold, partners)) {
    mistakes.push({ kind: "split chain", groups, detail: `gold ${entity} is predicted ${others}` });
  }
  for (const { entity, others, groups } of dividedChains(predicted, goldPartners)) {
    mistakes.push({ kind: "merged chains", groups, detail: `predicted ${entity} is gold ${others}` });
  }
  for (const [side, kind] of [
    ["gold", "missed attribute"],
    ["predicted", "spurious attribute"],
  ] as const) {
    const wrong = labels.includes("attributes") ? attributes[side].filter(({ matched }) => !matched) : [];
    for (const link of wrong) add(kind, link, `${link.kind} of ${side} ${link.entity}`);
  }
  return mistakes.sort((a, b) => MISTAKE_KINDS.indexOf(a.kind) - MISTAKE_KINDS.indexOf(b.kind));
}

/** The chains of one side whose mentions the other side puts in several. */
function dividedChains(mentions: readonly LabelledMention[], partners: ReadonlyMap<LabelledMention, LabelledMention>) {
  return [...chainsOf(mentions)].flatMap(([entity, chain]) => {
    const parts = chainsOf(chain.flatMap((mention) => partners.get(mention) ?? []));
    return parts.size > 1 ? [{ entity, others: [...parts.keys()].join(", "), groups: [...parts.values()] }] : [];
  });
}
