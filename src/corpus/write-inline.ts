import type { Attribute } from "../coref/annotation.ts";
import { byPosition, indexable, quoter } from "../report/span.ts";
import type { LabelledDocument, LabelledMention } from "./document.ts";
import { type OnLoss, onWords, reportJsonOnly } from "./loss.ts";

type Mark = LabelledMention | Attribute;

/** One report in the markup of `corpus/GUIDELINE.md`, whose marks are continuous and never nest. */
export function writeInline(document: LabelledDocument, onLoss: OnLoss): string {
  const { text } = document;
  const plain = indexable(text);
  const quote = quoter(text);
  const escaped = (start: number, end: number) => quote({ start, end }).replace(/[[\]|\\]/g, "\\$&");

  let [marked, position] = ["", 0];
  for (const mark of flatMarks(document, plain, onLoss)) {
    marked += `${escaped(position, mark.start)}[${escaped(mark.start, mark.end)}|${labelOf(mark, onLoss)}]`;
    position = mark.end;
  }
  marked += escaped(position, plain.length);

  const id = document.id.trim().replace(/[\r\n\u2028\u2029]/g, " ") || "_";
  onLoss("line breaks and edge spaces in ids", Number(id !== document.id));
  onLoss(
    "runs of white space at the edges of a text",
    Number(text !== text.trimStart()) + Number(text !== text.trimEnd()),
  );
  onLoss("carriage returns", text.split("\r").length - 1);
  for (const label of document.unlabelled ?? [])
    onLoss(`notes that "${label}" is unlabelled (it reads as the default)`, 1);
  reportJsonOnly(document, onLoss);
  return `### ${id}\n${marked.trim().replace(/\r\n?/g, "\n").replace(/^###/gm, "\\###")}\n\n`;
}

/** Of mentions that overlap, the one that starts first stays, or else the longest. A mention wins over an attribute. */
function flatMarks({ mentions, attributes }: LabelledDocument, plain: string, onLoss: OnLoss): Mark[] {
  const taken = new Uint8Array(plain.length);
  const claim = <Kind extends Mark>(marks: Kind[]): Kind[] => {
    const kept = onWords(marks, plain, onLoss).sort((a, b) => a.start - b.start || b.end - a.end);
    return kept.filter(({ start, end }) => {
      if (!taken.subarray(start, end).includes(1)) return taken.fill(1, start, end);
      onLoss("marks that overlap another", 1);
      return false;
    });
  };

  const continuous = mentions.filter(({ fragments }) => !fragments);
  onLoss("discontinuous mentions", mentions.length - continuous.length);
  const kept = claim(continuous);
  const known = new Set(kept.map(({ entity }) => entity));
  const served = attributes.flatMap((attribute) => {
    const entities = attribute.entities.filter((entity) => known.has(entity));
    onLoss("attributes of an entity that has no mention", attribute.entities.length - entities.length);
    return entities.length > 0 ? [{ ...attribute, entities }] : [];
  });
  onLoss("attributes of no entity", attributes.filter(({ entities }) => entities.length === 0).length);
  return [...kept, ...claim(served)].sort(byPosition);
}

function labelOf(mark: Mark, onLoss: OnLoss): string {
  if ("entities" in mark) return `${mark.entities.join()} ${mark.kind}`;
  const { entity, kind, presence } = mark;
  // `resolved` alone means absent, so a mention that is present keeps its presence and loses the change.
  const change = mark.change === "resolved" && presence === "present" ? null : mark.change;
  onLoss('"resolved" labels on a mention that is present', Number(change !== mark.change));
  const absent = presence === "absent" && change !== "resolved";
  const tags = [kind !== "finding" && kind, absent && "no", presence === "uncertain" && "maybe", change];
  return [entity, ...tags.filter(Boolean)].join(" ");
}
