import type { SectionKind } from "../report/section.ts";
import { type Block, checkRawLength, type Document, sniffDocument } from "./documents/document.ts";
import { openGroups } from "./documents/rtf.ts";
import { literal, unescapeText } from "./escapes.ts";
import { type Segment, text } from "./segment.ts";

/** Markup that is part of the report's own text. */
export interface Embedded {
  document: Document;
  kind: SectionKind | null;
}

const UID_OR_ADDRESS = /^(?:\d+(?:\.\d+){4,}|https?:\/\/\S+)$/;
const MARKUP_START = /^<(?:!doctype html|html|\?xml|ClinicalDocument)/i;

/** One block to a segment, except that an RTF, HTML or CDA document takes as many segments as it needs to end. */
export function readLines(run: Segment[], field: number, kind: SectionKind | null): (Block | Embedded)[] {
  const lines: (Block | Embedded)[] = [];
  let rtf: { pieces: string[]; depth: number } | undefined;
  let length = 0;
  const closeRtf = (): void => {
    if (rtf) lines.push({ document: sniffDocument(joinRtf(rtf.pieces), null), kind });
    rtf = undefined;
  };
  for (const [at, segment] of run.entries()) {
    const start = unescapeText((segment.fields[field] ?? "").slice(0, 40), segment.encoding).trimStart();
    if (rtf || start.startsWith("{\\rtf")) {
      const piece = rtfPiece(segment, field);
      rtf ??= { pieces: [], depth: 0 };
      rtf.pieces.push(piece);
      rtf.depth += openGroups(piece);
      if (rtf.depth <= 0) closeRtf();
    } else if (MARKUP_START.test(start)) {
      const markup = run.slice(at).map((each) => text(each, field));
      return [...lines, { document: sniffDocument(markup.join("\n"), null), kind }];
    } else {
      length += segment.fields[field]?.length ?? 0;
      checkRawLength(length);
      const line = text(segment, field);
      if (line.length > 2000 || !UID_OR_ADDRESS.test(line.trim())) lines.push({ text: line, kind });
    }
  }
  closeRtf();
  return lines;
}

/** RTF's control words are no HL7 escapes, so escaped and bare RTF decode alike. Its `\~` is a space, not a repeat. */
function rtfPiece({ fields, encoding }: Segment, field: number): string {
  const repeat = new RegExp(`(?<!\\\\)${literal(encoding.repeat)}`, "g");
  return unescapeText((fields[field] ?? "").replace(repeat, "\n"), encoding);
}

/** Pieces may be cut anywhere, or be the file's lines, whose lost line end closed a control word. */
function joinRtf(pieces: string[]): string {
  const closesWord = (piece: string, next: string): boolean =>
    (/\\(?:par|line|tab|cell|row)$/.test(piece.slice(-6)) && !/^(?:d(?![a-z])|x\d)/.test(next)) ||
    (/\\(?:b|i|ul|ulnone|plain|pard)$/.test(piece.slice(-8)) && /^[A-Z]/.test(next));
  return pieces.map((piece, at) => (closesWord(piece, pieces[at + 1] ?? "") ? `${piece}\n` : piece)).join("");
}
