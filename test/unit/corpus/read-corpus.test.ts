import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { isInBaseSet } from "../../../src/corpus/base-set.ts";
import { readCorpus } from "../../../src/corpus/read-corpus.ts";
import { quoter } from "../../../src/report/span.ts";

function folderOf(files: Record<string, string | Buffer>): string {
  const folder = mkdtempSync(join(tmpdir(), "radthread-corpus-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

async function mentionsIn(files: Record<string, string | Buffer>): Promise<string[]> {
  const documents = await readCorpus([folderOf(files)]);
  return documents.flatMap(({ text, mentions }) => mentions.map((m) => `${quoter(text)(m)}|${m.entity}`));
}

const conll = (...rows: string[]) => ["#begin document (d); part 000", ...rows, "#end document\n"].join("\n");
const FORMATS = {
  "inline markup": { "d.txt": "### d\nSeen:\n[A cyst|1]. [It|1]\n" },
  "JSON Lines": { "d.jsonl": '{"id":7,"text":"A cyst. It","clusters":[[[0,6],[8,10]]]}\n\n' },
  "CoNLL of 12 and 13 columns": {
    "d.conll": conll(
      "d 0 0 A - * - - - - * (1",
      "d 0 1 cyst - * - - - - * 1)",
      "",
      "d\t0\t0\tIt\t_\t_\t_\t_\t_\t_\t*\t*\t(1)",
    ),
  },
  brat: {
    "d.txt": "Seen:\nA cyst. It",
    "d.ann": "T1\tThing 6 12\tA cyst\nT2\tThing 14 16\tIt\nR1\tCoreference Anaphor:T2 Antecedent:T1\n",
  },
};
const SAVED_AS: Record<string, (name: string, text: string) => [string, string | Buffer]> = {
  plain: (name, text) => [name, text],
  "with a BOM and CRLF": (name, text) => [name, `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  "as UTF-16": (name, text) => [name, Buffer.from(`\uFEFF${text}`, "utf16le")],
  gzipped: (name, text) => [`${name}.gz`, gzipSync(text)],
};

for (const [format, files] of Object.entries(FORMATS)) {
  test.each(Object.keys(SAVED_AS))(`${format} is read %s`, async (way) => {
    const saved = Object.entries(files).map(([name, text]) => SAVED_AS[way](name, text));
    expect(await mentionsIn({ ...Object.fromEntries(saved), "README.md": "notes" })).toEqual(["A cyst|1", "It|1"]);
  });
}

test.each<[string, Record<string, string | Buffer>]>([
  ["d.txt: line 4: a mark is broken", { "d.txt": "### d\n\nsecret\n[a [secret|1] b|2]" }],
  ["d.txt: line 2: ", { "d.txt": "### d\n[secret|1 no maybe]" }],
  ["d.txt: line 2: an attribute serves entity 2", { "d.txt": "### d\n[secret|1] [b|2 site]" }],
  ["d.txt: line 1: unknown format", { "d.txt": "secret" }],
  ["d.txt: the file is empty", { "d.txt": "" }],
  ["d.txt: not UTF-8", { "d.txt": Buffer.from([0x23, 0xe9, 0x20]) }],
  ["d.txt.gz: the gzip data is cut short", { "d.txt.gz": gzipSync("### d\nsecret").subarray(0, 15) }],
  ["d.jsonl: line 2: not JSON", { "d.jsonl": '{"id":"a","text":""}\n{"id":secret' }],
  ["d.jsonl: line 1: the span 2-9", { "d.jsonl": '{"id":"a","text":"secret","singletons":[[2,9]]}' }],
  ["d.jsonl: line 1: mentions.0.entity", { "d.jsonl": '{"id":"a","text":"secret","mentions":[{"start":0,"end":1}]}' }],
  ['d.conll: line 2: "(1" is never closed', { "d.conll": conll("d 0 0 secret (1") }],
  ['d.conll: line 2: "1)" closes', { "d.conll": conll("d 0 0 secret 1)") }],
  ["d.conll: line 2: the last column", { "d.conll": conll("d 0 0 a secret") }],
  ["d.conll: line 1: this document has no", { "d.conll": "#begin document (d)\nd 0 0 secret -" }],
  ["d.ann: line 1: the quoted words", { "d.txt": "secret", "d.ann": "T1\tThing 1 4\tsec" }],
  ["d.ann: line 2: it refers to a span", { "d.txt": "secret", "d.ann": "T1\tThing 0 3\tsec\n*\tCoref T1 T2" }],
  ["d.ann: d.txt: no such file", { "d.ann": "" }],
  ['b.txt: the id "d" is already used in', { "a.txt": "### d\nsecret", "b.txt": "### d\nsecret" }],
  ["the folder has no", {}],
])("a fault is named without the text: %s", async (message, files) => {
  const error = await mentionsIn(files).catch((fault) => fault);
  expect(error).toMatchObject({ code: "bad-input", message: expect.stringContaining(message) });
  expect(error.message).not.toContain("secret");
});

test("the base set is the ids whose SHA-256 starts with a multiple of ten", () => {
  // SHA-256 of "a" starts ca978112 (3398926610), and of "abc" ba7816bf (3128432319).
  expect([isInBaseSet("a"), isInBaseSet("abc")]).toEqual([true, false]);
});
