import type { Annotation } from "../../src/coref/annotation.ts";
import { annotateBySieve } from "../../src/coref/sieve/sieve.ts";
import { indexTerms } from "../../src/coref/terms.ts";
import type { LabelledDocument } from "../../src/corpus/document.ts";
import { loadLexicon } from "../../src/observation/lexicon.ts";
import { reportFromText } from "../../src/report/report.ts";
import type { SectionedText } from "../../src/report/section.ts";
import type { Settings } from "./settings.ts";

export interface PredictorFlags {
  members?: string[];
  sieve?: boolean;
}

/** What the model or the sieve says of each gold text, read as `resolve` reads plain text. */
export async function predict(
  gold: readonly LabelledDocument[],
  { members, sieve }: PredictorFlags,
  settings: Settings,
): Promise<LabelledDocument[]> {
  if (sieve) {
    const terms = indexTerms(loadLexicon(settings.lexicon).terms);
    return annotateAll(gold, async (document) => annotateBySieve(document, terms));
  }
  // Loaded here, so that scoring a file of predictions needs no ONNX Runtime.
  const { loadModel } = await import("../../src/coref/model.ts");
  const model = await loadModel(settings.model, { threads: settings.threads, members });
  try {
    return await annotateAll(gold, async (document) => (await model.annotate(document)).annotation);
  } finally {
    await model.close();
  }
}

async function annotateAll(
  gold: readonly LabelledDocument[],
  annotate: (document: SectionedText) => Promise<Annotation>,
): Promise<LabelledDocument[]> {
  const predicted: LabelledDocument[] = [];
  for (const { id, text } of gold) {
    predicted.push({ id, text, ...(await annotate({ text, sections: reportFromText(text).sections })) });
  }
  return predicted;
}
