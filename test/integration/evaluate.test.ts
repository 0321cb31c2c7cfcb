import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { packageFile } from "../../src/package-file.ts";
import { runCommand } from "../support/command.ts";

const cwd = mkdtempSync(join(tmpdir(), "radthread-evaluate-"));
afterAll(() => rmSync(cwd, { recursive: true }));
const run = (line: string, input?: string) => runCommand(line.split(" "), { cwd, input });

const GOLD = `### ../a
FINDINGS: There is [a 7 mm nodule|1] in [the right upper lobe|1 site]. No [pneumothorax|2 no].
IMPRESSION: [Right upper lobe nodule|1].

### b
FINDINGS: [A small left pleural effusion|1].
IMPRESSION: [Left pleural effusion|1].

`;
writeFileSync(join(cwd, "gold.txt"), GOLD);

describe("evaluate", () => {
  test("predictions on standard input get a table and a page of errors", async () => {
    const { status, stdout } = await run("evaluate gold.txt - --errors errors.html", GOLD.replace("|2 no]", "|2]"));
    expect(status).toBe(0);
    expect(stdout).toMatch(/CoNLL mean\D+100\.0\D+100\.0 to 100\.0/);
    expect(stdout).toMatch(/presence accuracy\D+80\.0/);
    expect(readFileSync(join(cwd, "errors.html"), "utf8")).toContain("<mark>pneumothorax</mark>");
  });

  test("the model scores the same run directly as through resolve", async () => {
    const resolved = await run("resolve - --format json", (await run("convert gold.txt")).stdout);
    const piped = await run("evaluate gold.txt - --match head --format json", resolved.stdout);
    const direct = await run("evaluate gold.txt --match head --format json");
    expect(JSON.parse(direct.stdout)).toEqual(JSON.parse(piped.stdout));
    expect(JSON.parse(direct.stdout).measures.mention.score).toBeGreaterThan(50);
  });

  test("the sieve is scored on the base set alone", async () => {
    const { stdout } = await runCommand([
      "evaluate",
      packageFile("corpus"),
      ..."--members sieve --base-set --match head --format json".split(" "),
    ]);
    const { documents, measures } = JSON.parse(stdout);
    const all = (await runCommand(["convert", packageFile("corpus")])).stdout.trim().split("\n").length;
    expect(documents / all).toBeCloseTo(0.1, 1);
    expect(measures.conll.score).toBeGreaterThan(55);
  });

  test("a gold document with no prediction is counted aloud", async () => {
    const { status, stderr } = await run("evaluate gold.txt -", GOLD.slice(GOLD.indexOf("### b")));
    expect([status, stderr]).toEqual([
      0,
      "radthread: gold documents with no prediction, scored as predicted empty: 1\n",
    ]);
  });
});

describe("convert", () => {
  test("a corpus comes back unchanged through brat and gzipped JSON Lines", async () => {
    expect(await run("convert gold.txt --to brat -o brat")).toMatchObject({ status: 0, stderr: "" });
    expect(readdirSync(join(cwd, "brat")).sort()).toEqual([
      "%2E.%2Fa.ann",
      "%2E.%2Fa.txt",
      "annotation.conf",
      "b.ann",
      "b.txt",
    ]);
    await run("convert brat -o gold.jsonl.gz");
    expect(await run("convert gold.jsonl.gz --to inline")).toEqual({ status: 0, stdout: GOLD, stderr: "" });
  });

  test("what CoNLL cannot hold is counted", async () => {
    expect((await run("convert gold.txt --to conll")).stderr).toContain("radthread: not kept: presence labels (5)\n");
  });
});

test.each([
  ["evaluate absent.jsonl gold.txt", "absent.jsonl: no such file or folder"],
  ["evaluate gold.txt -", "no predicted document has the id of a gold one"],
  ["evaluate gold.txt gold.txt --members sieve", "give either predictions or"],
  ["evaluate gold.txt gold.txt --errors absent/errors.html", "its folder does not exist"],
  ["evaluate gold.txt gold.txt --bootstrap many", "whole number"],
  ["evaluate gold.txt --errors gold.txt", "must end in .html"],
  ["convert gold.txt --to conll -o gold.txt", "add --force"],
  ["convert gold.txt --to brat -o .", "is not empty"],
  ["convert gold.txt --to brat", "name a folder"],
])("%s fails with one line", async (line, message) => {
  const { status, stderr } = await run(line, '{"id":"other","text":""}');
  expect(status).toBe(1);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(message)]);
  expect(readFileSync(join(cwd, "gold.txt"), "utf8")).toBe(GOLD);
});
