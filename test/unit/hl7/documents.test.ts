import { constants, deflateRawSync, deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { pdfText } from "../../../src/hl7/documents/pdf.ts";
import { rtfText } from "../../../src/hl7/documents/rtf.ts";
import { attachment, obx, oru, pdf, pdfOfStreams, REPORT, read, reportIn, sectionsOf } from "../../support/hl7.ts";

const NODULE = { findings: "A 7 mm nodule.", impression: "Lung nodule." };
const LINES = REPORT.split("~");
const RTF = `{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}\\pard ${LINES.join("\\par ")}}`;
const sections = async (...body: string[]) => sectionsOf(await reportIn(oru(...body)));
const cut = (text: string, length: number) => text.match(new RegExp(`.{1,${length}}`, "g"));
const base64 = (file: string | Buffer) => Buffer.from(file).toString("base64");
const ed = (value: string) => obx(value, { 2: "ED" });

function cda(body: string): string {
  return `<?xml version="1.0"?><ClinicalDocument xmlns="urn:hl7-org:v3"><title>CT</title><component>${body}</component></ClinicalDocument>`;
}
const CDA = cda(
  `<structuredBody><component><section><code code="59776-5"/><title>What was seen</title><text><paragraph>A 7 mm
  <content revised="delete">left </content>nodule.</paragraph></text><entry><observation><text>Coded.</text></observation></entry></section></component>
  <component><section><title>Impression</title><text>Lung nodule.</text></section></component></structuredBody>`,
);

describe("ED values", () => {
  test.each([
    ["hexadecimal", [ed(`^TEXT^RTF^Hex^${Buffer.from(RTF).toString("hex")}`)]],
    ["plain text with escapes", [ed(`^TEXT^^A^${LINES.join("\\.br\\")}`)]],
    ["missing components", [ed(`PDF^Base64^${base64(pdf([LINES]))}`)]],
    ["no components", [ed(base64(RTF))]],
    ["the wrong value type", [obx(`^application^pdf^Base64^${base64(pdf([LINES]))}`)]],
    ["wrapped Base64", [ed(`^^^Base64^${cut(base64(RTF), 20).join("\\X0D0A\\")}`)]],
    ["Base64 cut over segments", cut(base64(pdf([LINES])), 101).map((piece) => ed(`^^PDF^Base64^${piece}`))],
    ["Base64 whose later segments are bare", cut(`^^^Base64^${base64(RTF)}`, 50).map(ed)],
    ["pieces encoded one by one", cut(RTF, 31).map((piece) => ed(`^^RTF^Base64^${base64(piece)}`))],
    ["lines encoded one by one", LINES.map((line) => ed(`^text^plain^Base64^${base64(line)}`))],
    ["UTF-16 text", [attachment(Buffer.from(`\uFEFF${LINES.join("\r\n")}`, "utf16le"))]],
    [
      "HTML",
      [
        attachment(
          "<html><style>p{}</style><p>FINDINGS:<br>A 7&nbsp;mm\n<s>left </s>nodule.<!-- x --><p>IMPRESSION:</p>Lung&#32;nodule.",
        ),
      ],
    ],
    ["CDA typed as text", [obx(CDA.replaceAll("\n", "~"))]],
    ["CDA", [attachment(CDA)]],
    ["CDA as it is", [ed(`^Text^text/xml^A^${CDA.replaceAll("\n", "~")}`)]],
    [
      "CDA around a PDF",
      [attachment(cda(`<nonXMLBody><text representation="B64">${base64(pdf([LINES]))}</text></nonXMLBody>`))],
    ],
  ])("a report is read from %s", async (_, body) => {
    expect(await sections(...body)).toEqual(NODULE);
  });

  test.each([
    ["text and its PDF", [obx(REPORT), attachment(pdf([LINES]))]],
    ["an impression and the PDF of the whole", [obx("IMPRESSION: Lung nodule."), attachment(pdf([LINES]))]],
    ["a cover line and a PDF", [obx("Result attached for Dr Samplecroft"), attachment(pdf([LINES]))]],
    ["RTF and PDF", [attachment(pdf([LINES])), attachment(RTF)]],
    ["a report and a form", [attachment(pdf([["I consent to the risk of pneumothorax."]])), attachment(pdf([LINES]))]],
    ["text and a key image", [obx(REPORT), attachment(Buffer.from("ffd8ffe000104a46494600", "hex"))]],
  ])("%s give the report once", async (_, body) => {
    expect(await sections(...body)).toEqual(NODULE);
  });

  test("an image alone is skipped, and says so", async () => {
    const tiff = attachment(Buffer.from("49492a000800000000", "hex"));
    expect(await read(oru(obx("See attached"), tiff))).toMatchObject({
      outcome: "skipped",
      reason: "unsupported-document",
    });
  });

  test("a cover line does not stand in for a scan", async () => {
    const bytes = oru(obx("The signed result is enclosed as a PDF."), attachment(pdf([[]])));
    expect(await read(bytes)).toMatchObject({ outcome: "skipped", reason: "no-text-layer" });
  });

  test("a damaged attachment beside readable text is a warning", async () => {
    const intake = await read(oru(obx("IMPRESSION: Lung nodule."), attachment("%PDF-1.4 and no more")));
    expect(intake).toMatchObject({ outcome: "accepted", warnings: [expect.stringContaining("PDF is damaged")] });
  });
});

describe("RTF", () => {
  test.each([
    ["cut anywhere", cut(RTF.replaceAll("\\", "\0"), 13).map((piece) => obx(piece.replaceAll("\0", "\\E\\")))],
    ["a line to a segment", RTF.split(/(?<=\\par) /).map((line) => obx(line))],
    ["a line to a repeat", [obx(RTF.replaceAll("\\par ", "\\par~"))]],
    [
      "a document to a section",
      [obx("{\\rtf1 A 7\\~mm nodule.}", { 3: "&GDT" }), obx("{\\rtf1 Lung nodule.}", { 3: "&IMP" })],
    ],
    ["in a note", [`NTE|1||${RTF}`]],
  ])("inline RTF is read when sent %s", async (_, body) => {
    expect(await sections(...body)).toEqual(NODULE);
  });

  test.each([
    ["7 \\'d7 6 \\u8804? 8\\uc2\\u177\\'2b\\'2d 1", "7 × 6 ≤ 8± 1"],
    ["\\ansicpg1250 \\'a3", "Ł"],
    ["{\\fonttbl{\\f1\\froman\\fcharset2 Symbol;}}{\\f1\\'b3}\\'b3\\u-3933?", "≥³≤"],
    ["L5\\S1 and \\ more \\{x\\}", "L5\\S1 and \\ more {x}"],
    ["No {\\v hidden }{\\deleted left }\\strike big \\strike0 mass", "No mass"],
    ["{\\header Page 1}{\\*\\new x}{\\pict\\bin3 }}{ff}{\\field{\\*\\fldinst LINK}{\\fldrslt Image 4}}", "Image 4"],
    ["Liver\\cell normal\\cell\\row", "Liver\tnormal\t\n"],
    ["left\\right kidney and\\or ureter", "left\\right kidney and\\or ureter"],
    ["One}} two{{", "One two"],
  ])("%s gives its text", (body, text) => {
    expect(rtfText(`{\\rtf1 ${body}}`)).toBe(text);
  });

  test("groups nested without end are refused", async () => {
    expect(await read(oru(obx(`{\\rtf1 ${"{".repeat(100_000)}`)))).toMatchObject({ reason: "unreadable-document" });
  });
});

describe("CDA", () => {
  test("subsections, numbered lists and tables keep their shape", async () => {
    const document = cda(`<structuredBody><component><section><code code="59776-5"/><title>Findings</title>
      <component><section><title>Liver</title><text><table><tr><td>Cyst</td><td>5 mm &amp; stable</td></tr></table></text></section></component>
      </section></component><component><section><code code="19005-8"/><text><list listType="ordered"><item>Cyst.</item>
      <item>No mass.</item></list></text></section></component></structuredBody>`);
    expect(await sections(attachment(document))).toEqual({
      findings: "Liver: Cyst 5 mm & stable",
      impression: "1. Cyst. 2. No mass.",
    });
  });

  test.each([
    ["an entity that it declares", CDA.replace("?>", '?><!DOCTYPE d [<!ENTITY e "SECRET">]>').replace("Lung", "&e;")],
    [
      "an entity in a file",
      CDA.replace("?>", '?><!DOCTYPE d [<!ENTITY e SYSTEM "SECRET.txt">]>').replace("Lung", "&e;"),
    ],
    ["a missing end", CDA.replace("</text>", "<SECRET>")],
    ["endless nesting", cda("<a>".repeat(5000))],
  ])("a document with %s is rejected without being quoted", async (_, document) => {
    const intake = await read(oru(attachment(document)));
    expect(intake).toMatchObject({ outcome: "rejected", reason: "unreadable-document" });
    expect(intake.detail).not.toContain("SECRET");
  });
});

describe("PDF", () => {
  test("a sentence runs over a page break, past the running foot", async () => {
    const pages = [
      ["FINDINGS:", "There is no", "Page 1 of 2"],
      ["pleural effusion.", "Page 2 of 2"],
    ];
    expect(await sections(attachment(pdf(pages, "Larkfield Cancer Centre")))).toEqual({
      findings: "There is no pleural effusion.",
    });
  });

  test("a scan is skipped and a damaged file is rejected", async () => {
    expect(await read(oru(attachment(pdf([[]]))))).toMatchObject({ outcome: "skipped", reason: "no-text-layer" });
    expect(await read(oru(attachment("%PDF-1.4\n1 0 obj")))).toMatchObject({
      outcome: "rejected",
      reason: "unreadable-document",
    });
  });

  test("a file that inflates to gigabytes is stopped, and the next is read", async () => {
    const megabyte = deflateRawSync(Buffer.alloc(1 << 20, " "), { finishFlush: constants.Z_FULL_FLUSH });
    const bomb = pdfOfStreams([Buffer.concat([Buffer.from("789c", "hex"), ...Array(3000).fill(megabyte)])]);
    await expect(pdfText(bomb, { remainingMs: 3_600_000 })).rejects.toThrow("more time or memory");
    expect(await sections(attachment(pdf([LINES])))).toEqual(NODULE);
  });

  test("a file that outlasts its time is stopped, and the next is read", async () => {
    const slow = pdfOfStreams([deflateSync("q Q ".repeat(5_000_000))]);
    await expect(pdfText(slow, { remainingMs: 20 })).rejects.toThrow("more time or memory");
    expect(await sections(attachment(pdf([LINES])))).toEqual(NODULE);
  });
});
