import { byPosition, indexable, type Span } from "../report/span.ts";
import { extentOf, LABELS, type LabelledDocument, PLACEHOLDERS } from "./document.ts";
import { ignoreLoss, type OnLoss } from "./loss.ts";
import { faultAt, linesOf } from "./source-lines.ts";

const BEGIN = /^#\s*begin document\s+(?:\((.*)\)|([^\s;]+));?(?:\s*part\s+(\d+))?$/;
const END = /^#\s*end document/;
/** `(7`, `7)` or `(7)`. Letters after the number join the parts of a discontinuous mention, as in CRAFT's shared task. */
const BRACKET = /\((\d+[a-z]*)(\))?|(\d+[a-z]*)\)/g;
const NO_VALUE = /^[-_*]*$/;
/** From 0. In a row that is too short for that, the word is the last column but one. */
const WORD_COLUMN = 3;

interface Row {
  line: number;
  word: string;
  label: string;
  startsSentence: boolean;
}

/** Reads CoNLL-2012: the word in the fourth column, the chains in the last. Sentences become lines of spaced words. */
export function readConll(source: string, onLoss: OnLoss = ignoreLoss): LabelledDocument[] {
  const documents: LabelledDocument[] = [];
  let open: { id: string; line: number; rows: Row[] } | null = null;
  let startsSentence = true;
  for (const [at, line] of linesOf(source)
    .map((text) => text.trim())
    .entries()) {
    const begin = BEGIN.exec(line);
    if (begin) {
      if (open) break;
      const [, bracketed, bare, part = "0"] = begin;
      open = { id: `${bracketed ?? bare}${Number(part) > 0 ? `#${Number(part)}` : ""}`, line: at + 1, rows: [] };
    } else if (open && END.test(line)) {
      documents.push(readDocument(open.id, open.rows));
      open = null;
    } else if (line && !line.startsWith("#")) {
      if (!open) throw faultAt(at + 1, 'a token comes before "#begin document (id); part 000"');
      open.rows.push({ line: at + 1, ...readColumns(line, at + 1, onLoss), startsSentence });
    }
    startsSentence = line === "";
  }
  if (open) throw faultAt(open.line, 'this document has no "#end document"');
  return documents;
}

function readColumns(text: string, line: number, onLoss: OnLoss): Pick<Row, "word" | "label"> {
  const tabbed = text.split("\t");
  const columns = tabbed.length > WORD_COLUMN + 1 ? tabbed : text.split(/[ \t]+/);
  const [word, ...others] = columns.slice(Math.min(WORD_COLUMN, columns.length - 2));
  const label = others.pop()?.trim();
  if (word === undefined || label === undefined) throw faultAt(line, "a token needs a word and, last, its chains");
  if (!NO_VALUE.test(label) && label.replace(BRACKET, "").replaceAll("|", "") !== "") {
    throw faultAt(line, 'the last column must be "-" or brackets such as "(1|(2)"');
  }
  onLoss("values in the CoNLL columns between word and chains", others.filter((value) => !NO_VALUE.test(value)).length);
  return { word: word.trim(), label };
}

function readDocument(id: string, rows: readonly Row[]): LabelledDocument {
  const pieces: string[] = [];
  const byLabel = new Map<string, { open: { start: number; line: number }[]; spans: Span[] }>();
  let end = 0;
  for (const { line, word, label, startsSentence } of rows) {
    const gap = end === 0 || word === "" ? "" : startsSentence ? "\n" : " ";
    const start = end + gap.length;
    end = start + indexable(word).length;
    pieces.push(gap, word);
    for (const [, opens, closesAtOnce, closes] of label.matchAll(BRACKET)) {
      const name = opens ?? closes ?? "";
      const chain = byLabel.get(name) ?? { open: [], spans: [] };
      byLabel.set(name, chain);
      if (opens) chain.open.push({ start, line });
      if (!closes && !closesAtOnce) continue;
      const opened = chain.open.pop();
      if (!opened) throw faultAt(line, `"${name})" closes a mention that was never opened`);
      if (opened.start === end) throw faultAt(line, `the mention of chain ${name} has no word`);
      chain.spans.push({ start: opened.start, end });
    }
  }

  const mentions = [...byLabel].flatMap(([name, { open, spans }]) => {
    if (open[0]) throw faultAt(open[0].line, `"(${name}" is never closed`);
    const extents = /[a-z]/.test(name) ? [extentOf(spans)] : spans;
    return extents.map((extent) => ({ ...extent, entity: Number.parseInt(name, 10), ...PLACEHOLDERS }));
  });
  const text = pieces.join("");
  return { id, text, mentions: mentions.sort(byPosition), attributes: [], unlabelled: [...LABELS], tokenised: true };
}
