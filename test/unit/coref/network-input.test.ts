import { readFileSync } from "node:fs";
import { Tokenizer } from "tokenizers";
import { describe, expect, test } from "vitest";
import { SPAN_KINDS } from "../../../src/coref/annotation.ts";
import { readManifest } from "../../../src/coref/manifest.ts";
import { chooseEntities, stateOf } from "../../../src/coref/network/decode.ts";
import { chooseSpans, firstSpansOf } from "../../../src/coref/network/spans.ts";
import { createTokenizer, toWindows } from "../../../src/coref/network/windows.ts";
import { toPassage } from "../../../src/coref/passage.ts";
import { indexTerms } from "../../../src/coref/terms.ts";
import { augmentPassage } from "../../../src/coref/training/augment.ts";
import { toExample } from "../../../src/coref/training/example.ts";
import { toPieces } from "../../../src/coref/training/pieces.ts";
import { wholePassage } from "../../../src/coref/variants/design.ts";
import { readInline } from "../../../src/corpus/inline.ts";
import { defaultLexicon } from "../../../src/observation/lexicon.ts";
import { packageFile } from "../../../src/package-file.ts";
import { reportFromText } from "../../../src/report/report.ts";

const { members } = await readManifest(packageFile("models"));
const tokenize = await createTokenizer(readFileSync(packageFile("models", members[0].files.tokenizer), "utf8"));
const terms = indexTerms(defaultLexicon().terms);
const passageOf = (text) => toPassage(reportFromText(text));
const said = ({ words }) => words.map(({ text }) => text).join(" ");
const piecesOf = async (document, context = {}) =>
  toPieces(await toExample(passageOf(document.text), document, { tokenize, terms, ...context }));
const exampleOf = async (document, context) => (await piecesOf(document, context))[0];
/** Each of the linker's pairs, as the spans of its two rows. */
const linksOf = ({ members, offsets, antecedents }) =>
  antecedents.labels.map((_, pair) =>
    antecedents.spans.slice(2 * pair, 2 * pair + 2).map((row) => members.slice(offsets[row], offsets[row + 1])),
  );

test("passages that are tokenized at once get each word's own ids, and at least one", async () => {
  const json = readFileSync(packageFile("models", members[0].files.tokenizer), "utf8");
  const [fresh, native] = [await createTokenizer(json), Tokenizer.fromString(json)];
  native.disablePadding();
  const passages = ["Pneumoperitoneum at L4-5.", "No pneumoperitoneum at \u200b L4."].map(passageOf);
  const tokenized = await Promise.all(passages.map(({ words }) => fresh(words)));
  for (const [at, { words }] of passages.entries()) {
    const alone = await Promise.all(words.map(({ text }) => native.encode(text === "\u200b" ? "-" : text)));
    expect(tokenized[at].pieces).toEqual(alone.map((encoding) => encoding.getIds().slice(1, -1)));
  }
});

describe("filler", () => {
  const wordsOf = (filler: string) =>
    toPassage(reportFromText(`A cyst ${filler} is seen.`)).words.map(({ text }) => text);

  test.each([".", "_", "|", "1,", "[x] ", "no mass or ", "-=*+#!$%^&@;,/"])("%j without end is cut short", (unit) => {
    const words = wordsOf(unit.repeat(5000));
    expect(words.length).toBeLessThan(160);
    expect(words.slice(-3)).toEqual(["is", "seen", "."]);
  });

  test("a long number is clipped, and a leader is whole", () => {
    expect(wordsOf("1".repeat(150_000))[2]).toHaveLength(100);
    expect(wordsOf("_".repeat(80))).toHaveLength(85);
  });
});

describe("a passage", () => {
  test("leaves out the history and the headings, and stops a sentence that only a line break ends", () => {
    const text = "HISTORY: Mass?\nFINDINGS:\nA 1.8cm cyst at L4-5.\nIMPRESSION:\n1. Cyst\n2. No mass";
    expect(said(passageOf(text))).toBe("A 1.8cm cyst at L4 - 5 . 1 . Cyst . 2 . No mass .");
  });

  test("of the whole text leaves out nothing", () => {
    expect(said(wholePassage({ text: "\nTechnique\n\nWe bred mice.\n" }))).toBe("Technique . We bred mice .");
  });

  test("keeps equal sizes equal and opposite sides opposite when it is augmented", () => {
    const draws = [0, 0.9, 0.25];
    const passage = augmentPassage(passageOf("Left 1.2 cm cyst, right 12 mm cyst."), () => draws.shift());
    expect(said(passage)).toBe("right 3.4 cm cyst , left 34 mm cyst .");
  });
});

describe("windows", () => {
  async function windowsOf(text) {
    const passage = passageOf(text);
    const windows = toWindows(passage, await tokenize(passage.words), { terms });
    expect(windows.map(({ from }) => from)).toEqual([0, ...windows.slice(0, -1).map(({ to }) => to)]);
    expect(windows.at(-1).to).toBe(passage.words.length);
    expect(Math.max(...windows.map(({ ids }) => ids.length))).toBeLessThanOrEqual(256);
    return windows.map(({ to }) => passage.words[to - 1].text);
  }

  test("cover a long report and end where sentences do", async () => {
    expect(await windowsOf("There is no pneumothorax on the left. ".repeat(60))).toEqual([".", ".", ".", "."]);
  });

  test("cover a sentence that is longer than one of them", async () => {
    const phrases = `${"mass ".repeat(49)}cyst `.repeat(12);
    expect(await windowsOf(phrases)).toEqual([
      expect.stringMatching(/mass|cyst/),
      expect.stringMatching(/mass|cyst/),
      ".",
    ]);
  });
});

describe("choosing spans", () => {
  const passage = passageOf("Small left pleural effusion");
  function choose(spans, nested = false) {
    const classes = SPAN_KINDS.length + 1;
    const firstSpans = firstSpansOf([1, 2, 3, 4, 0]);
    const probabilities = new Float32Array(firstSpans[5] * classes).map((_, at) => Number(at % classes === 0));
    for (const [from, to, p] of spans) probabilities.set([1 - p, p], (firstSpans[to - 1] + to - 1 - from) * classes);
    return chooseSpans(passage, { from: 0, to: 5 }, { probabilities, firstSpans, labels: SPAN_KINDS, nested }).map(
      ({ from, to }) => [from, to],
    );
  }

  test("doubt about where a span starts does not lose it", () => {
    expect(
      choose([
        [0, 4, 0.35],
        [1, 4, 0.3],
        [2, 4, 0.3],
      ]),
    ).toEqual([[0, 4]]);
  });

  test("a span inside another stays only for a member that nests, and one that crosses never", () => {
    const spans = [
      [0, 3, 0.9],
      [1, 2, 0.8],
      [2, 4, 0.7],
    ];
    expect(choose(spans)).toEqual([[0, 3]]);
    expect(choose(spans, true)).toEqual([
      [0, 3],
      [1, 2],
    ]);
  });
});

test("a mention that is nearly as likely absent as present is uncertain, and one that has resolved is absent", () => {
  const state = (presence, change = [1, 0, 0, 0, 0, 0]) =>
    stateOf(0, { presence: Float32Array.from(presence), change: Float32Array.from(change) });
  expect(state([3, 0, 0])).toEqual({ presence: "present", change: null });
  expect(state([3, 2, 0])).toEqual({ presence: "uncertain", change: null });
  expect(state([3, 0, 0], [0, 0, 0, 0, 0, 1])).toEqual({ presence: "absent", change: "resolved" });
});

test("a mention joins the entity whose mentions together outweigh having none", () => {
  const pair = (first, second, odds) => ({ first, second, features: [], score: Math.log(odds) });
  expect(chooseEntities(4, [pair(1, 0, 9), pair(2, 0, 0.6), pair(2, 1, 0.6), pair(3, 2, 0.9)]).entities).toEqual([
    1, 1, 1, 2,
  ]);
});

describe("a training example", () => {
  test("numbers the labels by word and span", async () => {
    const [document] = readInline(
      "### a\n[A nodule|1 new] in [the lingula|1 site]. No [edema|2 no]. [It|1] is solid.\n",
    );
    const example = await exampleOf(document);
    expect(linksOf(example)).toEqual([
      [[2], [0]],
      [[3], [0]],
      [[3], [2]],
    ]);
    expect(example).toMatchObject({
      spans: [0, 1, 3, 4, 7, 7, 9, 9],
      kinds: [1, 4, 1, 1],
      presences: [0, -100, 1, 0],
      changes: [1, -100, 0, 0],
      members: [2, 1, 0, 3],
      sites: [-1, -1, 1, -1],
      attachments: { spans: [1, 0], labels: [1] },
      antecedents: { labels: [0, 1, 0] },
    });
  });

  test("numbers spans by the member's own labels, and leaves out those that it lacks", async () => {
    const [document] = readInline("### a\n[A nodule|1] in [the lingula|1 site] measures [7 mm|1 size].\n");
    const example = await exampleOf(document, { labels: ["finding", "device", "anatomy", "size"] });
    expect(example).toMatchObject({ spans: [0, 1, 6, 7], kinds: [1, 4] });
  });

  test("has only features that fit the network's table of 80 by 16", async () => {
    for (const document of readInline(readFileSync(packageFile("corpus", "many-lesions.txt"), "utf8"))) {
      const { attachments, antecedents } = await exampleOf(document);
      for (const { features, labels } of [attachments, antecedents]) {
        const values = Buffer.from(features, "base64");
        expect(values.length).toBeLessThanOrEqual(80 * labels.length);
        expect(values.every((value) => value < 16)).toBe(true);
      }
    }
  });

  test("of a long document comes a window at a time, and links back to spans of earlier pieces", async () => {
    const between = "The study is otherwise as it was before. ".repeat(150);
    const pieces = await piecesOf(readInline(`### a\n[A mass|1]. ${between} [The mass|1].\n`)[0]);
    expect(pieces.length).toBeGreaterThan(4);
    expect(pieces.map(({ windows }) => windows.length)).toEqual(pieces.map(() => 1));
    expect(pieces.findIndex(({ isLast }) => isLast)).toBe(pieces.length - 1);
    const last = pieces.at(-1);
    expect(last.spans).toEqual([last.reach.length - 3, last.reach.length - 2]);
    expect(linksOf(last)).toEqual([[[1], [0]]]);
  });

  test("for the entity linker pairs a mention with each entity so far", async () => {
    const [document] = readInline("### a\n[A mass|1]. [A cyst|2]. [The mass|1] is solid. [It|1] is small.\n");
    const example = await exampleOf(document, { design: { linker: "entities" } });
    expect(linksOf(example).slice(-2)).toEqual([
      [[3], [0, 2]],
      [[3], [1]],
    ]);
    expect(example.antecedents.labels).toEqual([0, 1, 0, 1, 0]);
  });

  test("for chains only links the proposals, right or wrong, and no mention that was missed", async () => {
    const [document] = readInline("### a\n[A mass|1]. A cyst. [The mass|1]. [It|1] is small.\n");
    const proposals = [0, 3, 6].map((from) => ({ from, to: from + 2, kind: "finding", probability: 0.5 }));
    const example = await exampleOf(document, { design: { chainsOnly: true, linker: "entities" }, proposals });
    expect(example.kinds).toEqual([1, 0, 1, 1]);
    expect(linksOf(example).flat(2)).toEqual([1, 0, 2, 0, 2, 1]);
    expect(example.antecedents.labels).toEqual([0, 1, 0]);
    expect(Buffer.from(example.antecedents.features, "base64").length).toBeLessThanOrEqual(80 * 3);
  });

  test("offers a far antecedent that shares a word, among a bounded number", async () => {
    const between = Array.from({ length: 300 }, (_, at) => `No [edema|${at + 2} no].`).join(" ");
    const pieces = await piecesOf(readInline(`### a\n[A mass|1]. ${between} [The mass|1].\n`)[0]);
    const labels = pieces.flatMap(({ antecedents }) => antecedents.labels);
    expect(labels.filter(Boolean)).toHaveLength(1);
    expect(labels.length).toBeLessThan(302 * 96);
  });
});
