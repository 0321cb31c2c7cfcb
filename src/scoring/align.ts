import { extentOf, fragmentsOf, type LabelledDocument } from "../corpus/document.ts";
import { RadthreadError } from "../error.ts";
import { indexable, type Span } from "../report/span.ts";

/**
 * The prediction with its offsets on the gold text. The texts may differ in white space, as a format that holds only
 * words changes that. Two CoNLL documents may also differ in their words: their rows pair up, as in the reference scorer.
 */
export function alignTo(gold: LabelledDocument, predicted: LabelledDocument): LabelledDocument {
  if (gold.text === predicted.text) return predicted;
  const sameWords = gold.text.replace(/\s/g, "") === predicted.text.replace(/\s/g, "");
  const unit = sameWords ? /\S/g : /\S+/g;
  const [from, to] = [unitsOf(predicted.text, unit), unitsOf(gold.text, unit)];
  if (!sameWords && !(gold.tokenised && predicted.tokenised && from.length === to.length)) {
    throw new RadthreadError("bad-input", `the gold and predicted texts of ${JSON.stringify(gold.id)} differ`);
  }

  // For each offset of the predicted text, how many units end at or before it.
  const before = new Uint32Array(indexable(predicted.text).length + 1);
  for (const [at, { end }] of from.entries()) before.fill(at + 1, end, from[at + 1]?.end);
  const moved = ({ start, end }: Span): Span => ({
    start: to[before[start] ?? 0]?.start ?? 0,
    end: to[(before[end] ?? 0) - 1]?.end ?? 0,
  });
  return {
    ...predicted,
    text: gold.text,
    mentions: predicted.mentions.map((mention) => ({ ...mention, ...extentOf(fragmentsOf(mention).map(moved)) })),
    attributes: predicted.attributes.map((attribute) => ({ ...attribute, ...moved(attribute) })),
  };
}

function unitsOf(text: string, unit: RegExp): Span[] {
  return Array.from(indexable(text).matchAll(unit), ({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
}
