import { byPosition, indexable, quoter, type Span } from "../report/span.ts";
import { type Extent, extentOf } from "./document.ts";
import { faultAt, linesOf } from "./source-lines.ts";

const OFFSETS = /^\d+ \d+(?:;\d+ \d+)*$/;

/** One line of an `.ann` file: `id TAB type arguments TAB words`. */
export interface Entry {
  line: number;
  id: string;
  type: string;
  values: string[];
  words: string;
}

export function readEntries(ann: string): Entry[] {
  return linesOf(ann).flatMap((line, at) => (line.trim() ? [readEntry(line, at + 1)] : []));
}

function readEntry(source: string, line: number): Entry {
  const [id = "", body = "", ...words] = source.split("\t");
  const [type, ...values] = body.trim().split(" ");
  if (!/^[TREAMN*#]/.test(id) || !type)
    throw faultAt(line, 'not a brat annotation such as "T1<tab>Finding 0 6<tab>nodule"');
  return { line, id, type: type.toLowerCase(), values, words: words.join("\t") };
}

function spansOf({ values, line }: Entry): Span[] {
  const offsets = values.join(" ");
  if (!OFFSETS.test(offsets)) throw faultAt(line, 'a span needs offsets such as "0 6" or "0 6;12 20"');
  return offsets.split(";").map((pair) => {
    const [start = 0, end = 0] = pair.split(" ").map(Number);
    return { start, end };
  });
}

/** Tools differ on whether offsets count a byte order mark and carriage returns. The quoted words tell. */
export function matchingText(raw: string, bounds: readonly Entry[]): string {
  const bare = raw.replace(/^\uFEFF/, "");
  const squeezed = (words: string) => words.replace(/\s+/g, "");
  let furthest = 0;
  for (const text of [bare, bare.replaceAll("\r\n", "\n"), raw]) {
    const [quote, { length }] = [quoter(text), indexable(text)];
    const fits = (entry: Entry) =>
      spansOf(entry).every(({ start, end }) => start < end && end <= length) &&
      squeezed(spansOf(entry).map(quote).join("")) === squeezed(entry.words);
    const wrong = bounds.find((entry) => !fits(entry));
    if (!wrong) return text;
    furthest = Math.max(furthest, wrong.line);
  }
  throw faultAt(furthest, "the quoted words are not those of the .txt file at these offsets");
}

/** A brat span cannot hold a line break, so a wrapped mention comes as one fragment for each line. */
export function extentOfEntry(entry: Entry, plain: string): Extent {
  const joined: Span[] = [];
  for (const span of spansOf(entry).sort(byPosition)) {
    const last = joined.at(-1);
    const gap = last ? plain.slice(last.end, span.start) : "";
    if (last && gap.trim() === "" && /[\r\n]/.test(gap)) last.end = span.end;
    else joined.push(span);
  }
  return extentOf(joined);
}
