import type { Chunks } from "./chunks.ts";
import { type ColumnOptions, type Columns, chooseColumns, reportOfRow } from "./columns.ts";
import { type CsvHeader, findCsvHeader } from "./csv-header.ts";
import { csvRows } from "./csv-rows.ts";
import { attempt, badInput, type InputItem } from "./input-item.ts";
import { type TextLine, textLines } from "./text-lines.ts";

interface Table {
  name: string;
  chunks: Chunks;
  /** Its first lines, among which the header is. */
  headLines: readonly string[];
}

/** A report for each row of a CSV or TSV file. */
export async function* readCsv({ name, chunks, headLines }: Table, options: ColumnOptions): AsyncGenerator<InputItem> {
  const header = findCsvHeader(headLines, options);
  if (!header) {
    const { textColumn } = options;
    throw badInput(
      textColumn
        ? `no column is named "${textColumn}" (--text-column)`
        : 'no header row names a column "text" or the like; add one, name the column with --text-column, or read the file as one report with --input-format text',
    );
  }
  const columns = chooseColumns(header.names, options, "column");
  const rows = csvRows(below(header, textLines(chunks)), { delimiter: header.delimiter, width: header.names.length });
  let count = 0;
  for await (const row of rows) {
    const where = `${name}, line ${row.line}`;
    if ("cells" in row && isFiller(row.cells, header)) continue;
    const fallbackId = `${name}#${++count}`;
    if ("fault" in row) yield { outcome: "rejected", where, detail: row.fault };
    else yield attempt(where, () => reportOfRow(checked(row.cells, header, columns), columns, fallbackId));
  }
}

async function* below(header: CsvHeader, lines: AsyncIterable<TextLine>): AsyncGenerator<TextLine> {
  for await (const line of lines) if (line.number > header.line) yield line;
}

/** A blank row, or the header again where exports were joined. */
function isFiller(cells: readonly string[], { names }: CsvHeader): boolean {
  return cells.every((cell) => /^[\s\p{Cc}]*$/u.test(cell)) || names.every((name, at) => name === cells[at]);
}

/** The cells, trimmed, with empty ones as missing. */
function checked(cells: readonly string[], { names }: CsvHeader, columns: Columns): (string | undefined)[] {
  const width = names.findLastIndex((name) => name.trim()) + 1;
  const hasExtra = cells.slice(width).some((cell) => cell.trim());
  if (hasExtra || columns.text.every(({ at }) => at >= cells.length)) {
    throw badInput(
      `the row has ${cells.length} ${cells.length === 1 ? "cell" : "cells"} but the header has ${width}; quote any cell that holds a separator or a line break`,
    );
  }
  return cells.map((cell) => cell.trim() || undefined);
}
