import type { Annotator } from "../coref/annotation.ts";
import type { LabelledDocument } from "../corpus/document.ts";
import { reportFromText } from "../report/report.ts";

/** What a model says of each document's text, read as `resolve` reads plain text. */
export async function annotateDocuments(
  documents: readonly LabelledDocument[],
  annotator: Annotator,
): Promise<LabelledDocument[]> {
  const predicted: LabelledDocument[] = [];
  for (const { id, text } of documents) {
    const { annotation } = await annotator.annotate(reportFromText(text));
    predicted.push({ id, text, ...annotation });
  }
  return predicted;
}
