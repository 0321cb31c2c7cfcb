import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { augmentPassage, augmentTerms } from "../../src/coref/neural/augment.ts";
import { type Example, MASKED, toExample } from "../../src/coref/neural/example.ts";
import { toPassage } from "../../src/coref/neural/passage.ts";
import type { Tokenize } from "../../src/coref/neural/tokenizer.ts";
import type { Terms } from "../../src/coref/terms.ts";
import { hasLabel, type LabelledDocument } from "../../src/corpus/document.ts";
import { findSections } from "../../src/report/find-sections.ts";
import { hashId } from "../../src/report/report.ts";

export interface ExampleOptions {
  tokenize: Tokenize;
  terms: Terms;
  seed: string;
}

/** Numbers in [0, 1) from a linear congruential generator (Numerical Recipes' constants). */
function seededRandom(seed: string): () => number {
  let state = Number.parseInt(hashId(seed).slice(0, 8), 16);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function maskUnlabelled(example: Example, document: LabelledDocument): Example {
  const masked = example.kinds.map(() => MASKED);
  return {
    ...example,
    presences: hasLabel(document, "presence") ? example.presences : masked,
    changes: hasLabel(document, "change") ? example.changes : masked,
    knowsKinds: hasLabel(document, "kind"),
    knowsAttributes: hasLabel(document, "attributes"),
  };
}

/** Writes one epoch: each document once, changed a little at random. */
export async function writeExamples(
  path: string,
  documents: readonly LabelledDocument[],
  { tokenize, terms, seed }: ExampleOptions,
): Promise<void> {
  const random = seededRandom(seed);
  async function* lines(): AsyncGenerator<string> {
    for (const document of documents) {
      const passage = toPassage({ text: document.text, sections: findSections(document.text) });
      if (passage.words.length === 0) continue;
      // A network marks unbroken spans only.
      const labels = { ...document, mentions: document.mentions.filter(({ fragments }) => !fragments) };
      const example = await toExample(augmentPassage(passage, random), labels, {
        tokenize,
        terms: augmentTerms(terms, random),
      });
      yield `${JSON.stringify(maskUnlabelled(example, document))}\n`;
    }
  }
  await pipeline(lines, createWriteStream(path));
}
