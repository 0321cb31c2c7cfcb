import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCorpus } from "../../../src/corpus/read-corpus.ts";
import { scoreDocuments } from "../../../src/scoring/score.ts";
import { outsideData } from "../../support/outside-data.ts";

test.for([
  ["expected.json", 91],
  ["scorer-output.json", 180],
] as const)("every triple of the CoNLL reference scorer's %s is reproduced", async ([file, count], context) => {
  const folder = outsideData(context, "coreference", "scorer-cases");
  const answers: Record<string, Record<string, number[]>> = JSON.parse(readFileSync(join(folder, file), "utf8"));
  let checked = 0;
  for (const [name, metrics] of Object.entries(answers)) {
    const gold = await readCorpus([join(folder, name.replace(/-\d+$/, ".key"))]);
    const predicted = await readCorpus([join(folder, `${name}.response`)]);
    const { measures } = scoreDocuments(gold, predicted, { singletons: true });
    for (const [metric, triple] of Object.entries(metrics)) {
      const { recall, precision, score } = measures[metric];
      const error = [recall, precision, score].reduce((sum, value, at) => sum + Math.abs(value / 100 - triple[at]), 0);
      expect(error, `${name} ${metric}`).toBeLessThan(1e-4);
      checked++;
    }
  }
  expect(checked).toBe(count);
});

test("CRAFT's test set is read with its discontinuous mentions, in the published numbers", async (context) => {
  const documents = await readCorpus([outsideData(context, "coreference", "craft", "test.jsonl.gz")]);
  const chains = documents.flatMap(({ mentions }) => [...new Set(mentions.map(({ entity }) => entity))]);
  expect([chains.length, documents.flatMap(({ mentions }) => mentions).length]).toEqual([7185, 33749]);
});
