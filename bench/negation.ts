import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { readCorpus } from "../src/corpus/read-corpus.ts";
import { overlaps } from "../src/report/span.ts";

const [labelled, predicted] = process.argv.slice(2);
if (!labelled || !predicted) throw new Error("usage: npx tsx bench/negation.ts SENTENCES.jsonl.gz RESULTS.jsonl");

const sentence = z.object({ id: z.string(), negated: z.boolean(), span: z.tuple([z.int(), z.int()]).nullable() });
const results = new Map((await readCorpus([predicted])).map(({ id, mentions }) => [id, mentions]));
const lines = String(gunzipSync(readFileSync(labelled)))
  .trim()
  .split("\n");

const trials = lines.flatMap((line) => {
  const { id, negated, span } = sentence.parse(JSON.parse(line));
  if (!span) return [];
  const mention = results.get(id)?.findLast((found) => overlaps(found, { start: span[0], end: span[1] }));
  return [{ negated, isFound: mention !== undefined, isAbsent: mention?.presence === "absent" }];
});

for (const [name, some] of Object.entries({
  "all phrases, where one that is not found counts as not negated": trials,
  "the phrases that are found as mentions": trials.filter(({ isFound }) => isFound),
})) {
  const negated = some.filter((trial) => trial.negated).length;
  const absent = some.filter((trial) => trial.isAbsent).length;
  const right = some.filter((trial) => trial.negated && trial.isAbsent).length;
  const percent = (part: number, whole: number): string => ((100 * part) / whole).toFixed(1);
  const figures = `P ${percent(right, absent)}, R ${percent(right, negated)}, F1 ${percent(2 * right, absent + negated)}`;
  console.log(`${name} (${some.length}): ${figures}`);
}
