import { expect, test } from "vitest";
import { SPAN_KINDS } from "../../../src/coref/annotation.ts";
import { firstSpansOf, mentionEntropy } from "../../../src/coref/network/spans.ts";
import { toPassage } from "../../../src/coref/passage.ts";
import { reportFromText } from "../../../src/report/report.ts";

const CLASSES = ["none", ...SPAN_KINDS];

/** Of *Small nodule* and the full stop that it is given, where each span that is not named is surely none. */
function entropyOf(...spans: [last: number, width: number, Record<string, number>][]): number {
  const firstSpans = firstSpansOf([1, 2, 0]);
  const probabilities = new Float32Array(firstSpans[3] * CLASSES.length);
  for (const [last, width, shares] of spans) {
    probabilities.set(
      CLASSES.map((name) => shares[name] ?? 0),
      (firstSpans[last] + width) * CLASSES.length,
    );
  }
  return mentionEntropy(
    toPassage(reportFromText("Small nodule")),
    { from: 0, to: 3 },
    { probabilities, firstSpans, labels: SPAN_KINDS },
  );
}

test("each span that is as likely a mention as not adds one bit", () => {
  expect(entropyOf([1, 0, { none: 0.5, finding: 0.5 }], [1, 1, { site: 0.5, device: 0.25, finding: 0.25 }])).toBe(2);
});

test("doubt about a mention's kind, about an attribute, or about a span that cannot be, adds none", () => {
  expect(entropyOf([1, 0, { finding: 0.5, device: 0.5 }], [0, 0, { none: 0.5, size: 0.5 }])).toBe(0);
  expect(entropyOf([2, 0, { none: 0.5, finding: 0.5 }])).toBe(0);
});

test.each([1e-9, 0.01, 0.999])("a span with a probability of %s adds its exact entropy", (share) => {
  const yes = Math.fround(share);
  const exact = -(yes * Math.log(yes) + (1 - yes) * Math.log1p(-yes)) / Math.LN2;
  expect(entropyOf([1, 0, { finding: yes }])).toBeCloseTo(exact, 11);
});
