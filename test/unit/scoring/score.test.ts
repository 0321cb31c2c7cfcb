import { describe, expect, test } from "vitest";
import { readConll } from "../../../src/corpus/conll.ts";
import { readInline } from "../../../src/corpus/inline.ts";
import { readJsonLines } from "../../../src/corpus/json-lines.ts";
import { formatCorpus } from "../../../src/corpus/write-corpus.ts";
import { errorPage } from "../../../src/scoring/error-page.ts";
import { type ScoreOptions, scoreDocuments } from "../../../src/scoring/score.ts";

const one = (marked: string) => readInline(`### r\n${marked}`);
const measure = (gold: string, predicted: string, options?: Partial<ScoreOptions>) =>
  scoreDocuments(one(gold), one(predicted), options).measures;
const general = (fields: object) =>
  readJsonLines(JSON.stringify({ id: "r", text: "left and right lung; both", ...fields }));
const near = (recall: number, precision: number) => ({
  recall: expect.closeTo(100 * recall),
  precision: expect.closeTo(100 * precision),
});

describe("coreference metrics", () => {
  test("each metric gives the value worked out from its definition", () => {
    const measures = measure(
      "[a|1] [b|1] [c|1] [d|2] [e|2] [f|2] [g|2] h i",
      "[a|1] [b|1] [c|2] [d|2] e [f|3] [g|3] [h|3] [i|3]",
    );
    expect(measures).toMatchObject({
      muc: near(2 / 5, 2 / 5),
      bcub: near((5 / 3 + 5 / 4) / 7, 4 / 8),
      ceafm: near(4 / 7, 4 / 8),
      ceafe: near((4 / 5 + 1 / 2) / 2, (4 / 5 + 1 / 2) / 3),
      lea: near((3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8),
      blanc: near((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
    });
    expect(measures.conll.score).toBeCloseTo((40 + 45.4545 + 52) / 3);
  });

  test("singletons count only when asked for", () => {
    const [gold, predicted] = ["[a|1] [b|1] [c|2]", "[a|1] [b|1] c"];
    expect(measure(gold, predicted).bcub).toMatchObject(near(1, 1));
    expect(measure(gold, predicted, { singletons: true }).bcub).toMatchObject(near(2 / 3, 1));
  });

  test("LEA credits a singleton only if it is one on both sides", () => {
    expect(measure("[a|1] [b|2] [c|3]", "[a|1] [b|2] [c|2]", { singletons: true }).lea).toMatchObject(
      near(1 / 3, 1 / 3),
    );
  });
});

describe("matching", () => {
  test.each([
    ["exact", 1 / 3],
    ["head", 2 / 3],
    ["partial", 1],
  ] as const)("%s matching finds its share of shifted mentions", (matching, share) => {
    const measures = measure("[a mass|1], [a cyst|2], [the tube|3] tip", "[a mass|1], a [cyst|2], [the tube tip|3]", {
      matching,
    });
    expect(measures.mention).toMatchObject(near(share, share));
  });

  test("one long prediction matches only the most alike of the mentions that it covers", () => {
    const measures = measure("[air|1 no] or [free fluid|2]", "[air or free fluid|1]", { matching: "partial" });
    expect(measures).toMatchObject({ mention: near(1 / 2, 1), presence: { score: 100 } });
  });

  test("nested mentions with one head each find their equal", () => {
    const nested = general({
      clusters: [
        [
          [0, 19],
          [21, 25],
        ],
      ],
      singletons: [[9, 19]],
    });
    expect(scoreDocuments(nested, nested, { matching: "head" }).measures.mention.score).toBe(100);
  });

  test("a discontinuous mention is neither its outer span nor its gap", () => {
    const gold = general({
      discontinuous_chains: [
        [
          [
            [0, 4],
            [15, 19],
          ],
          [[21, 25]],
        ],
      ],
    });
    const found = (span: number[], matching: ScoreOptions["matching"]) =>
      scoreDocuments(gold, general({ singletons: [span] }), { matching }).measures.mention.precision;
    expect([found([0, 19], "exact"), found([9, 14], "partial"), found([15, 19], "partial")]).toEqual([0, 0, 100]);
  });
});

describe("labels", () => {
  const gold =
    "No [air|1 no] or [fluid|2 no]. [A cyst|3 new] in [the left kidney|3 site], [4 mm|3 size]. [It|3] is simple.";

  test("presence, change, attributes and whole entities are scored", () => {
    const predicted =
      "No [air|1] or [fluid|2 no]. [A cyst|3] in the [left kidney|3 site], [4 mm|3 prior]. [It|3] is simple.";
    expect(measure(gold, predicted)).toMatchObject({
      presence: { score: 75 },
      falsePresent: { score: 50 },
      change: { score: 75 },
      site: near(1, 1),
      size: near(0, 0),
      entity: near(2 / 3, 2 / 3),
    });
  });

  test("a site that is given to the wrong entity is wrong", () => {
    expect(measure(gold, gold.replace("3 site", "2 site")).site?.score).toBe(0);
  });

  test("a CoNLL copy is scored on chains alone, though its spacing differs", () => {
    const { measures } = scoreDocuments(one(gold), readConll(formatCorpus(one(gold), "conll", () => {})));
    expect(measures).toMatchObject({ conll: { score: 100 }, mention: { score: 100 } });
    expect(measures).not.toHaveProperty("presence");
    expect(measures).not.toHaveProperty("site");
  });
});

describe("corpora", () => {
  const corpus = (marked: (at: number) => string) =>
    readInline(Array.from({ length: 40 }, (_, at) => `### ${at}\n${marked(at)}\n`).join(""));
  const gold = corpus(() => "[a|1] [b|1]");
  const halfRight = corpus((at) => `[a|1] [b|${1 + (at % 2)}]`);

  test("a document with no prediction counts as predicted empty", () => {
    expect(scoreDocuments(gold, gold.slice(10))).toMatchObject({ missing: 10, measures: { muc: near(3 / 4, 1) } });
  });

  test("another text under the same id is refused", () => {
    expect(() => measure("[a|1] b", "[a|1] c")).toThrow('texts of "r" differ');
  });

  test("the interval is the binomial one where documents are right or wrong", () => {
    // Between 14 and 26 of 40 fair draws are right 95% of the time, and F1 is 2k / (40 + k).
    const [low, high] = scoreDocuments(gold, halfRight).measures.muc.interval ?? [];
    expect(Math.abs(low - 2800 / 54)).toBeLessThan(3);
    expect(Math.abs(high - 5200 / 66)).toBeLessThan(2);
  });

  test("the seed alone decides the resampling", () => {
    const interval = (seed: number) => scoreDocuments(gold, halfRight, { seed, bootstrap: 5 }).measures.muc.interval;
    expect(interval(1)).toEqual(interval(1));
    expect(interval(1)).not.toEqual(interval(2));
  });
});

describe("the page of errors", () => {
  const page = (gold: string, predicted: string) => {
    const sides = [readInline(gold), readInline(predicted)] as const;
    return errorPage(...sides, scoreDocuments(...sides));
  };

  test("each error is named with its words", () => {
    const html = page(
      "### r\nNo [air|1 no]. [A cyst|2]. [It|2] is near [a clip|3].",
      "### r\nNo [air|1]. [A cyst|2]. [It|3] is near a clip.",
    );
    expect(html).toMatch(/false present<\/td><td>…No <mark>air<\/mark>/);
    expect(html).toContain("split chain</td><td><mark>A cyst</mark><br><mark>It</mark>");
    expect(html).toMatch(/missed mention<\/td><td>[^<]*<mark>a clip</);
  });

  test("markup in a report or an id stays text", () => {
    const html = page("### <i>r\n<script>1</script> [<img src=x>|1]", "### <i>r\n<script>1</script> <img src=x>");
    expect(html).not.toMatch(/<script|<img|<i>/);
    expect(html).toContain("&#60;img src=x&#62;");
  });
});
