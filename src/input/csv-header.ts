import { type ColumnOptions, hasIdColumn, hasTextColumn } from "./columns.ts";
import { parseRow } from "./csv-rows.ts";

export interface CsvHeader {
  /** From 1. The lines above it are titles. */
  line: number;
  delimiter: string;
  names: string[];
}

const DELIMITERS = [",", ";", "\t", "|"];
const MAX_TITLE_LINES = 50;
const MAX_NAME_CHARACTERS = 64;
/** A cell as long as this is prose rather than a name or a date. */
const PROSE_CHARACTERS = 30;

/** The row that names a text column. One that also names an id, or has more names, wins over a title such as `Report`. */
export function findCsvHeader(lines: readonly string[], options: ColumnOptions): CsvHeader | null {
  const rank = ({ names }: CsvHeader) =>
    Number(hasIdColumn(names, options)) + Number(names.filter((name) => name.trim()).length > 1);
  const headers = rowsOf(lines).filter(
    ({ names }) => hasTextColumn(names, options) && names.every((name) => name.length < 4 * MAX_NAME_CHARACTERS),
  );
  return headers.sort((a, b) => rank(b) - rank(a))[0] ?? null;
}

/** Whether the lines of a file whose name does not say so are a table, rather than a report with commas in it. */
export function looksLikeTable(lines: readonly string[], options: ColumnOptions): boolean {
  if (lines[0]?.startsWith("sep=")) return true;
  return rowsOf(lines).some((header) => {
    const { names, delimiter, line } = header;
    if (names.length === 1) return line === 1 && /^(?:text|report_?text)$/.test(names[0] ?? "") && lines.length > 1;
    if (hasTextColumn(names, options) && hasIdColumn(names, options) && names.every(isName)) return true;
    if (!names.every((name) => isName(name) && !name.startsWith(" ")) || names.filter(Boolean).length < 2) return false;
    const below = lines.slice(line).find((text) => text.trim()) ?? "";
    const row = parseRow(below, delimiter);
    if (row === "open") return below.startsWith('"') || below.includes(`${delimiter}"`);
    if (row === "broken" || row.length !== names.length) return false;
    return hasTextColumn(names, options) || (line === 1 && row.some((cell) => cell.length > PROSE_CHARACTERS));
  });
}

function isName(cell: string): boolean {
  return cell.length <= MAX_NAME_CHARACTERS && !/:|\w\.\s|\w{4}\.$/.test(cell);
}

function rowsOf(lines: readonly string[]): CsvHeader[] {
  return lines.slice(0, MAX_TITLE_LINES).flatMap((text, at) => {
    const delimiters = DELIMITERS.filter((delimiter) => text.includes(delimiter));
    return (delimiters.length > 0 ? delimiters : [","]).flatMap((delimiter) => {
      const names = parseRow(text, delimiter);
      return Array.isArray(names) ? [{ line: at + 1, delimiter, names }] : [];
    });
  });
}
