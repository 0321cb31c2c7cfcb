import { findMeasurements } from "../size.ts";
import type { Passage } from "./passage.ts";

const EARLIER = /\b(?:previous(?:ly)?|prior|former(?:ly)?|known)\b/i;

/** The sizes, now and earlier, in a mention and its attributes. An absent finding has no size now. */
export function sizesOf({ mention, text, attributes }: Passage): { sizes: number[][]; priorSizes: number[][] } {
  const inner = findMeasurements(text).flatMap(({ axesMm }) => (axesMm.length > 0 ? [axesMm] : []));
  const now = attributes.filter(({ kind }) => kind === "size").flatMap(sizesInAttribute);
  const earlier = attributes.filter(({ kind }) => kind === "prior").flatMap(sizesInAttribute);
  const isGone = mention.change === "resolved";
  // "The previously seen 5 mm nodule now measures 7 mm."
  const isInnerEarlier = isGone || (now.length > 0 && EARLIER.test(text));
  const current = now.length > 0 && (inner.length === 0 || isInnerEarlier || isFuller(now, inner)) ? now : inner;
  return {
    sizes: mention.presence === "absent" || isGone ? [] : current,
    priorSizes: earlier.length === 0 && isInnerEarlier ? inner : earlier,
  };
}

function isFuller([size = []]: number[][], [than = []]: number[][]): boolean {
  return size.length >= than.length;
}

function sizesInAttribute({ text, before, after }: Passage["attributes"][number]): number[][] {
  // The words around it tell a bound or a distance from a size, and hold the unit of "from 4 to 6 mm".
  const unit = /^\s*(?:to|and|,)\s*[\d.]+\s*([mc]m)\b/i.exec(after)?.[1];
  const own = unit && /\d$/.test(text) ? `${text} ${unit}` : text;
  const lead = /(?:[a-z]+ than|[<>≤≥])\s*$/i.exec(before.slice(-20))?.[0] ?? "";
  const isWhole = findMeasurements(own).length > 0;
  const tail = isWhole ? after.replace(/^\s*(?:to|-)\s*\d.*/s, "") : after;
  return findMeasurements(lead + own + tail.slice(0, 40)).flatMap(({ start, axesMm }) =>
    axesMm.length > 0 && start < lead.length + own.length ? [axesMm] : [],
  );
}
