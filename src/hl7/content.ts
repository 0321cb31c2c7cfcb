import type { SectionKind } from "../report/section.ts";
import { type Block, type Document, type SectionNamer, sniffDocument } from "./documents/document.ts";
import { openGroups } from "./documents/rtf.ts";
import { joinPieces, looksEncapsulated, type Piece, readPieces } from "./encapsulated.ts";
import { literal, unescapeText } from "./escapes.ts";
import { code, repeats, type Segment, text, value } from "./segment.ts";

/** Markup that is part of the report's own text. */
export interface Embedded {
  document: Document;
  kind: SectionKind | null;
}

/** What an order's OBX and NTE segments hold, before any document is opened. */
export interface Content {
  parts: (Block | Embedded)[];
  /** ED values under no section code: the report, another rendering of it, or something else. */
  attachments: Document[];
  /** Whether the sender meant to attach a document, even if it is empty. */
  hasAttachmentField: boolean;
  /** NTE lines: the report, or comments on it. */
  notes: Block[];
}

const TEXT_TYPES = ["TX", "FT", "ST", ""];

/** A value that only says where the report is. */
const POINTER =
  /^\W*(?:please )?(?:(?:see|refer to|view)(?: (?:the|attached|scanned|separate|full|pdf|report|results?|notes?|comments?|below|text|document|attachment|narrative|image|in|pacs|for|details|link))+|(?:pdf |report |results? |document )+(?:is )?(?:attached|follows|to follow|below))\W*$/i;
const UID_OR_ADDRESS = /^(?:\d+(?:\.\d+){4,}|https?:\/\/\S+)$/;

/** Sorts the values of OBX and NTE segments by what they are. */
export function readContent(body: Segment[], nameSection: SectionNamer): Content {
  const content: Content = { parts: [], attachments: [], hasAttachmentField: false, notes: [] };
  /** Set while notes are the text of the OBX before them, which is a heading or a pointer to them. */
  let notesKind: SectionKind | null | undefined;
  let lastId: string | undefined;
  for (const run of groupRuns(body)) {
    const [first] = run;
    if (!first) continue;
    if (first.name === "NTE") {
      const lines = readLines(run, 3, notesKind ?? null);
      const isText = notesKind !== undefined || lines.some((line) => "document" in line);
      for (const line of lines) (isText || "document" in line ? content.parts : content.notes).push(line);
      continue;
    }
    const suffix = value(first, 3, 1, 2) || value(first, 3, 2, 2);
    const kind = nameSection(suffix, "") ?? nameSection(value(first, 3, 1, 1), value(first, 3, 2) || value(first, 3));
    const isNewId = first.fields[3] !== lastId;
    lastId = first.fields[3];
    notesKind = undefined;
    if (isEncapsulated(first)) {
      content.hasAttachmentField = true;
      for (const document of joinPieces(run.flatMap((obx): Piece[] => readPieces(obx)))) {
        if (kind && document.format !== "pdf") content.parts.push({ document, kind });
        else content.attachments.push(document);
      }
    } else if (TEXT_TYPES.includes(code(first, 2))) {
      const lines = readLines(run, 5, kind);
      const [only] = lines;
      const lone =
        lines.length === 1 && only && "text" in only && only.text.length < 200 ? only.text.trim() : undefined;
      const isEmpty = lone !== undefined && (POINTER.test(lone) || (lone === "" && isNewId));
      if ((isEmpty && kind) || lone?.endsWith(":")) notesKind = kind;
      if (!isEmpty) for (const line of lines) content.parts.push(line);
    } else if (kind && ["CE", "CWE"].includes(code(first, 2))) {
      // The standard's own radiology example sends its impressions as coded entries.
      for (const entry of run.flatMap((obx) => repeats(obx, 5)))
        content.parts.push({ text: entry(9) || entry(2), kind });
    }
  }
  return content;
}

function isEncapsulated(obx: Segment): boolean {
  return code(obx, 2) === "ED" || looksEncapsulated(obx);
}

/** Neighbouring segments of one type and identifier, over which one value may be spread. */
function groupRuns(body: Segment[]): Segment[][] {
  const runs: Segment[][] = [];
  for (const segment of body) {
    const run = runs.at(-1);
    const first = run?.[0];
    const isAlike =
      first?.name === segment.name &&
      (segment.name === "NTE" || (first.fields[2] === segment.fields[2] && first.fields[3] === segment.fields[3]));
    if (run && isAlike && (segment.name === "NTE" || !looksEncapsulated(segment) || isEncapsulated(first)))
      run.push(segment);
    else runs.push([segment]);
  }
  return runs;
}

/** One block to a segment, except that an RTF or HTML document takes as many segments as it needs to end. */
function readLines(run: Segment[], field: number, kind: SectionKind | null): (Block | Embedded)[] {
  const lines: (Block | Embedded)[] = [];
  let rtf: { pieces: string[]; depth: number } | undefined;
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
    } else if (/^<(?:!doctype html|html)/i.test(start)) {
      const html = run.slice(at).map((each) => text(each, field));
      return [...lines, { document: sniffDocument(html.join("\n"), null), kind }];
    } else {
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
