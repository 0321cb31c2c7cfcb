const AS_CSV = "save it as CSV";
const AS_TEXT = "save it as plain text";

/** Files that people mistake for input, by how their bytes begin when read as Latin-1. The first match wins. */
const FOREIGN_FORMATS: { starts: string; holds?: string; what: string; advice: string }[] = [
  { starts: "PK\x03\x04", holds: "xl/", what: "an Excel workbook (xlsx)", advice: AS_CSV },
  { starts: "PK\x03\x04", holds: "word/", what: "a Word document (docx)", advice: AS_TEXT },
  { starts: "PK\x03\x04", holds: "opendocument", what: "an OpenDocument file", advice: `${AS_CSV} or plain text` },
  { starts: "PK\x03\x04", what: "a zip archive or an Office file", advice: `unpack it, or ${AS_CSV} or plain text` },
  { starts: "\xD0\xCF\x11\xE0", what: "an Excel or Word file (xls, doc)", advice: `${AS_CSV} or plain text` },
  { starts: "%PDF-", what: "a PDF document", advice: AS_TEXT },
  { starts: "{\\rtf", what: "an RTF document", advice: AS_TEXT },
  { starts: "<?xml", what: "an XML document", advice: `${AS_CSV} or plain text` },
  { starts: "<ClinicalDocument", what: "a CDA document", advice: AS_TEXT },
  { starts: "<!DOCTYPE", what: "a web page", advice: AS_TEXT },
  { starts: "<!doctype", what: "a web page", advice: AS_TEXT },
  { starts: "<html", what: "a web page", advice: AS_TEXT },
  { starts: "PAR1", what: "a Parquet file", advice: AS_CSV },
  { starts: "SQLite format 3", what: "a SQLite database", advice: "export its reports as CSV" },
  { starts: "BZh9", what: "compressed with bzip2", advice: "unpack it, or use gzip" },
  { starts: "\xFD7zXZ", what: "compressed with xz", advice: "unpack it, or use gzip" },
  { starts: "\x28\xB5\x2F\xFD", what: "compressed with zstd", advice: "unpack it, or use gzip" },
];

/** Text has a stray control character at most; random bytes have one in ten. */
const MAX_CONTROL_SHARE = 0.03;
const STRAY_CONTROLS = 2;
/** Tab, the line and page breaks, and escape, which a terminal's copy leaves in text. */
const TEXT_CONTROLS = new Set([0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x1b]);

/** What the file is and what to do, if its start shows a format that is not read. */
export function describeForeign(head: Buffer): string | null {
  const text = head.toString("latin1");
  const format = FOREIGN_FORMATS.find(({ starts, holds = "" }) => text.startsWith(starts) && text.includes(holds));
  if (format) return `this is ${format.what}; ${format.advice}`;
  return text.startsWith("DICM", 128) ? "this is a DICOM file; give the report as text or HL7" : null;
}

export function isBinary(head: Buffer): boolean {
  const controls = head.filter((byte) => byte < 0x20 && !TEXT_CONTROLS.has(byte)).length;
  const isShortAndOdd = head.length < 32 && controls > 0;
  return isShortAndOdd || controls > Math.max(STRAY_CONTROLS, head.length * MAX_CONTROL_SHARE);
}
