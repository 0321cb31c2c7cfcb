import { ATTRIBUTE_KINDS, type Attribute, CHANGES, type Mention, type Presence } from "../coref/annotation.ts";
import { indexable, type Span } from "../report/span.ts";
import type { LabelledDocument } from "./document.ts";
import { faultAt, linesOf } from "./source-lines.ts";

const HEADER = /^### *(\S.*)$/;
/** An escaped character, a mark, or a bar that belongs to neither. */
const PIECES = /\\([[\]|\\#])|\[((?:[^[\]|\\]|\\[\s\S])+)\|(\d+(?:,\d+)*)((?: [a-z]+)*)\]|\|/g;
const ESCAPES = /\\([[\]|\\#])/g;
const PRESENCE_TAGS = new Map<string, Presence>([
  ["no", "absent"],
  ["maybe", "uncertain"],
  ["resolved", "absent"],
]);
const KIND_TAGS = ["device", "anatomy"] as const;

/** Reads the markup of `corpus/GUIDELINE.md`: `[words|entity tags]`, each report under a line `### id`. */
export function readInline(source: string): LabelledDocument[] {
  const reports: { id: string; line: number; body: string[] }[] = [];
  for (const [at, line] of linesOf(source).entries()) {
    const id = HEADER.exec(line)?.[1]?.trimEnd();
    const report = reports.at(-1);
    if (id) reports.push({ id, line: at + 1, body: [] });
    else if (report) report.body.push(line);
    else if (line.trim()) throw faultAt(at + 1, 'text comes before the first "### id" line');
  }
  return reports.map(({ id, line, body }) => {
    const blank = Math.max(
      0,
      body.findIndex((text) => text.trim() !== ""),
    );
    return { id, ...readReport(body.join("\n").trim(), line + 1 + blank) };
  });
}

function readReport(marked: string, firstLine: number): Omit<LabelledDocument, "id"> {
  const faultNear = (index: number, what: string) =>
    faultAt(firstLine + marked.slice(0, index).split("\n").length - 1, what);
  const mentions: Mention[] = [];
  const attributes = new Map<Attribute, number>();
  let [text, length, position] = ["", 0, 0];
  const append = (words: string): Span => {
    const start = length;
    text += words;
    length += indexable(words).length;
    return { start, end: length };
  };

  for (const piece of marked.matchAll(PIECES)) {
    const [whole, escaped, words, numbers = "", tags = ""] = piece;
    append(marked.slice(position, piece.index) + (escaped ?? ""));
    position = piece.index + whole.length;
    if (escaped) continue;
    if (!words) throw faultNear(piece.index, "a mark is broken or nested: write [words|1 tags], or \\| for a bar");
    if (words !== words.trim()) throw faultNear(piece.index, "a mark starts or ends with white space");
    const span = append(words.replace(ESCAPES, "$1"));
    const mark = readMark(span, numbers.split(",").map(Number), tags.split(" ").filter(Boolean));
    if (!mark) throw faultNear(piece.index, `"|${numbers}${tags}]" is neither one entity's mention nor an attribute`);
    if ("entities" in mark) attributes.set(mark, piece.index);
    else mentions.push(mark);
  }
  append(marked.slice(position));

  const known = new Set(mentions.map(({ entity }) => entity));
  for (const [{ entities }, index] of attributes) {
    const orphan = entities.find((entity) => !known.has(entity));
    if (orphan !== undefined) throw faultNear(index, `an attribute serves entity ${orphan}, which has no mention`);
  }
  return { text, mentions, attributes: [...attributes.keys()] };
}

function readMark(span: Span, entities: number[], tags: string[]): Mention | Attribute | null {
  const attribute = ATTRIBUTE_KINDS.find((kind) => tags.includes(kind));
  if (attribute) return tags.length === 1 ? { ...span, kind: attribute, entities } : null;

  const [entity, another] = entities;
  const kind = KIND_TAGS.find((tag) => tags.includes(tag));
  const presence = tags.find((tag) => PRESENCE_TAGS.has(tag));
  const change = CHANGES.find((tag) => tags.includes(tag));
  const understood = tags.every((tag) => tag === kind || tag === presence || tag === change);
  if (entity === undefined || another !== undefined || !understood) return null;
  return {
    ...span,
    entity,
    kind: kind ?? "finding",
    presence: PRESENCE_TAGS.get(presence ?? "") ?? "present",
    change: change ?? null,
  };
}
