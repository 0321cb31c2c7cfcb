import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { type InputOptions, readInput } from "../../../src/input/read-input.ts";

/** Reports as `[id, text]`, and everything else as the line that names it. */
async function read(content: string | Buffer, name = "in", options: InputOptions = {}) {
  const bytes = Buffer.from(content);
  // Small chunks cut through characters and line ends.
  const size = bytes.length < 5000 ? 7 : 65_536;
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  const items = [];
  for await (const item of readInput({ name, chunks: Readable.from(chunks) }, options)) {
    items.push(item.outcome === "accepted" ? [item.report.id, item.report.text] : `${item.where}: ${item.detail}`);
  }
  return items;
}

const naming = (pattern: RegExp) => expect.stringMatching(pattern);
const A = "FINDINGS: 4–6 mm nodule, solid.\nNo effusion.";
const B = 'A "small" cyst; 2 × 1 cm.';
const REPORTS = [
  ["a", A],
  ["b", B],
];
const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
const table = (head: string, delimiter = ",") => `${head}\na${delimiter}${quoted(A)}\nb${delimiter}${quoted(B)}\n`;
const CSV = table("id,text");
const JSON_LINES = REPORTS.map(([id, text]) => `${JSON.stringify({ id, text })}\n`).join("");
const HL7 = readFileSync(join(import.meta.dirname, "../../fixtures/hl7/01-obx-per-line.hl7"), "utf8");

describe.each<[string, (text: string) => Buffer]>([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-8 with a byte order mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16LE", (text) => iconv.encode(text, "utf-16le", { addBOM: true })],
  ["UTF-16BE without a byte order mark", (text) => iconv.encode(text, "utf-16be")],
  ["Windows-1252 with CRLF", (text) => iconv.encode(text.replaceAll("\n", "\r\n"), "windows-1252")],
  ["CR line ends", (text) => Buffer.from(text.replaceAll("\n", "\r"))],
  ["gzip", (text) => gzipSync(text)],
])("a file saved as %s, with no ending to go by", (_, save) => {
  it("is read as text", async () => expect(await read(save(A))).toEqual([["in", A]]));
  it("is read as CSV", async () => expect(await read(save(CSV))).toEqual(REPORTS));
  it("is read as JSON Lines", async () => expect(await read(save(JSON_LINES))).toEqual(REPORTS));
  it("is read as HL7", async () =>
    expect(await read(save(HL7))).toEqual([[expect.any(String), naming(/^EXAM.*effusion\.$/s)]]));
});

describe("a table", () => {
  it.each([
    ["semicolons", table("id;text", ";")],
    ["tabs", table("id\ttext", "\t")],
    ["spaces after its commas", table("id, text", ", ")],
    ["Excel's separator line", table("sep=;\nid;text", ";")],
    ["title rows", table("Report,\nExported 1 May, 2025\n,\nid,text")],
    ["blank rows", `\n${table("id,text\n,\n")},\n\n`],
    ["its header repeated", table("id,text\nid,text")],
    ["other column names", table("Accession #, Report Text ")],
  ])("may have %s", async (_, csv) => expect(await read(csv, "in.csv")).toEqual(REPORTS));

  it("has its columns named by options", async () => {
    expect(await read(table("Nr,Befund"), "in", { textColumn: "befund", idColumn: "Nr" })).toEqual(REPORTS);
  });

  it("may spread a report over findings and impression", async () => {
    expect(await read("mrn,Impression,Findings\n7,Benign.,Cyst.")).toEqual([
      ["in#1", "FINDINGS:\nCyst.\n\nIMPRESSION:\nBenign."],
    ]);
  });

  it("keeps a stray quote in an unquoted cell", async () => {
    expect(await read('id,text\na,A 2" nail.\nb,Cyst.')).toEqual([
      ["a", 'A 2" nail.'],
      ["b", "Cyst."],
    ]);
  });

  it.each([
    ["in.csv", "id,report,note_text\na,b,c", /"report" and "note_text" could each.*--text-column/],
    ["in.csv", table("Nr,Befund"), /no header row.*--text-column/],
    ["in.txt", table("Nr,Befund"), /no header row.*--text-column/],
    ["in.csv", "id,text\n", /holds no report/],
  ])("is not guessed at: %s %j", async (name, csv, message) =>
    expect(await read(csv, name)).toEqual([naming(message)]),
  );

  it.each([
    ["an unquoted comma", "x,No mass, cyst or stone.", /line 2: the row has 3 cells but the header has 2/],
    ["no text", "x,", /line 2: the report text is empty/],
    ["an unclosed quote", 'x,"No mass,\nor cyst, or stone.', /line 2: a quoted cell is not closed.*up to line 3/],
  ])("loses only the row with %s", async (_, row, message) => {
    expect(await read(table(`id,text\n${row}`))).toEqual([naming(message), ...REPORTS]);
  });

  it.each([
    "CHEST, PA AND LATERAL\nThe lungs are clear and well expanded, with no effusion.",
    "EXAM:,CT chest,FINDINGS,There is a cyst.",
    "Report\nA cyst.",
    "Findings\nA cyst, small.",
    "[Final] A cyst.",
  ])("is not seen in the report %j", async (text) => expect(await read(text)).toEqual([["in", text]]));
});

describe("JSON", () => {
  it("gives back the id and text unchanged", async () => {
    const text = " \uFEFFCyst.\r\n😀 ";
    expect(await read(JSON.stringify({ id: " a ", text, report: "other" }))).toEqual([[" a ", text]]);
  });

  it("keeps every digit of a long numeric id", async () => {
    expect(await read('{"id": 12345678901234567891, "text": "Cyst."}')).toEqual([["12345678901234567891", "Cyst."]]);
  });

  it("may be one array", async () => {
    expect(
      await read(
        JSON.stringify(
          REPORTS.map(([id, text]) => ({ id, text })),
          null,
          2,
        ),
      ),
    ).toEqual(REPORTS);
  });

  it.each([
    ['{"id": "x", "text": "Jo Roe', /line 1: the line is not valid JSON$/],
    ["Export of 1 May", /line 1: the line is not valid JSON$/],
    ['{"id": "x"}', /line 1: no key is named "text"/],
    ['{"id": "x", "text": 5}', /line 1: "text" is not a string/],
    ['{"id": [], "text": "Cyst."}', /line 1: the id is neither/],
    [JSON.stringify({ text: "a".repeat(200_001) }), /line 1: the report has 200001 characters; the limit is 200000/],
  ])("loses only a bad line (%#)", async (line, message) => {
    expect(await read(`${line}\n\n${JSON_LINES}`)).toEqual([naming(message), ...REPORTS]);
  });

  it("gives each report before the next line has come", async () => {
    const chunks = new Readable({ read() {} });
    chunks.push('{"id": "a", "text": "Cyst."}\n');
    const { value } = await readInput({ name: "in", chunks }).next();
    expect(value).toMatchObject({ report: { id: "a" } });
  });
});

it.each([
  ["", /the file is empty/],
  ["\uFEFF \r\n", /the file is empty/],
  ["\x00\x01\x02\x03".repeat(50), /binary file/],
  ["PK\x03\x04....xl/workbook.xml", /Excel workbook \(xlsx\); save it as CSV/],
  ["PK\x03\x04....word/document.xml", /Word document/],
  ["%PDF-1.7\n", /PDF/],
  ["{\\rtf1 Cyst.}", /RTF/],
  ["Cyst. ".repeat(150_000), /limit of 200000 characters/],
  [gzipSync(JSON_LINES).subarray(0, 30), /gzip data is cut short/],
])("a file that cannot be read has its cause named (%#)", async (content, message) => {
  expect(await read(content, "in.txt")).toEqual([naming(message)]);
});
