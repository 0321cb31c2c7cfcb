import { expect, test } from "vitest";
import { indexTerms, parseTerms, serializeTerms } from "../../../src/coref/terms.ts";

const term = (phrase, concept = phrase) => ({ phrase, concept, kind: "finding", organ: null });
const TERMS = [
  term("opacity"),
  term("ground glass opacity"),
  term("t2 hyperintensity"),
  term("effusion", "pleural effusion"),
  term("pleural fluid", "pleural effusion"),
  term("effusion", "joint effusion"),
];
const find = (words) =>
  indexTerms(TERMS)
    .find(words.split(" "))
    .map(({ start, end, terms }) => [start, end, ...terms.map(({ concept }) => concept)]);

test("the longest phrase is found, across hyphens, case and plural endings", () => {
  expect(find("Ground - glass opacities and T2 hyperintensities")).toEqual([
    [0, 4, "ground glass opacity"],
    [5, 7, "t2 hyperintensity"],
  ]);
});

test("a phrase does not run over a comma", () => {
  expect(find("pleural , fluid")).toEqual([]);
});

test("a phrase with several meanings gives them all", () => {
  expect(find("effusion")).toEqual([[0, 1, "pleural effusion", "joint effusion"]]);
});

test("terms come back from their stored form unchanged", () => {
  expect(parseTerms(serializeTerms(TERMS))).toEqual(TERMS);
});
