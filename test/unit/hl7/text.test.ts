import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { message, msh, obr, obx, oru, PID, REPORT, read, reportIn, sectionsOf } from "../../support/hl7.ts";

const textOf = async (bytes: Buffer, profile = {}) => (await reportIn(bytes, profile)).text;
const sections = async (...body: string[]) => sectionsOf(await reportIn(oru(...body)));
const NODULE = { findings: "A 7 mm nodule.", impression: "Lung nodule." };

describe("escapes", () => {
  test.each([
    ["Bulge at L5\\S1.\\.br\\No fracture.", "Bulge at L5\\S1.\nNo fracture."],
    ["C5\\C6 and\\or C6\\C7 \\T\\ T1.", "C5\\C6 and\\or C6\\C7 & T1."],
    ["Never \\X0D closed. No mass.", "Never \\X0D closed. No mass."],
    ["Odd \\X0D0\\ and local \\Zab\\ stay.", "Odd \\X0D0\\ and local \\Zab\\ stay."],
    ["One.\\X0D\\\\X0A\\Two.\\X0a\\Three.", "One.\nTwo.\nThree."],
    ["7 \\XD7\\ 6 mm, \\XE2\\\\X89A4\\ 8 mm.", "7 × 6 mm, ≤ 8 mm."],
    ["One.\\.sp\\Two.\\.sp 9999\\Three.\\.ce\\Four.", "One.\nTwo.\n\nThree.\nFour."],
    ["\\.in+4\\No\\.sk 3\\mass\\.ti-4\\or\\.nf\\cyst.\\.fi\\", "No mass or cyst."],
    ["\\C2842\\No \\H\\mass\\N\\.\\M2442\\", "No mass."],
    ["No\\X1B00\\ mass.", "No mass."],
  ])("%s is read as its sender meant", async (sent, meant) => {
    expect(await textOf(oru(obx(sent, { 2: "FT" })))).toBe(meant);
  });
});

describe("segments", () => {
  test.each(["\0", "\uFEFF", "\x1b[32m", "> "])("stray %j before an OBX does not lose its line", async (stray) => {
    expect(await textOf(oru(obx("No mass."), stray + obx("Small pneumothorax.")))).toBe(
      "No mass.\nSmall pneumothorax.",
    );
  });

  test.each(["\n", "\r", "\r\n"])("a bare line end %j inside a value is a line of it", async (end) => {
    const report = await reportIn(message(msh(), PID, obr({ 25: "" }), obx(`No mass.${end}History of${end}CHF`)));
    expect(report).toMatchObject({ text: "No mass.\nHistory of\nCHF", status: "final" });
  });

  test("a field separator left in a text loses neither words nor the status", async () => {
    const report = await reportIn(message(msh(), PID, obr({ 25: "" }), obx("Series 3|4 shows no mass.", { 11: "P" })));
    expect(report).toMatchObject({ text: "Series 3|4 shows no mass.", status: "preliminary" });
  });

  test("ADD carries a value on", async () => {
    expect(await textOf(oru("OBX|1|TX|X||No pleural eff", "ADD|usion.||||||F"))).toBe("No pleural effusion.");
  });

  test("the first part of a continued message is not taken for a whole report", async () => {
    expect(await read(oru(obx("There is no"), "DSC|17"))).toMatchObject({ reason: "continued-message" });
  });

  test("blank lines, indents, bare segments and an end-of-file byte change nothing", async () => {
    const loose = Buffer.from(`\n${msh()}\n\n  ${PID}\nPV1\n${obr()}\r\r${obx(REPORT)}\n\x1a`);
    expect(await read(loose)).toEqual(await read(oru(obx(REPORT))));
  });
});

describe("charsets", () => {
  const sent = (declared: string, charset: string, words: string) =>
    iconv.encode(message(msh({ 18: declared }), PID, obr(), obx(words)).toString(), charset);

  test.each([
    ["8859/2", "iso-8859-2", "Dr Łuczak sees no mass."],
    ["8859/15", "iso-8859-15", "No œdema."],
    ["8859/1", "windows-1252", "Nodes of 4–6 mm."],
    ["UTF-8", "utf-8", "Nodes ≤ 8 mm."],
    ["BIG-5", "big5", "No mass 會 or 許 cyst."],
    ["UNICODE UTF-16", "utf-16", "Nodes ≤ 8 mm."],
    ["", "utf-16be", "Nodes ≤ 8 mm."],
  ])("MSH-18 %j in %s is read with no warning", async (declared, charset, words) => {
    expect(await read(sent(declared, charset, words))).toMatchObject({ reports: [{ text: words }], warnings: [] });
  });

  test.each([
    ["", "windows-1252"],
    ["ASCII", "utf-8"],
    ["UNICODE UTF-8", "windows-1252"],
    ["8859/1", "utf-8"],
    ["constructor", "utf-8"],
    ["base64", "utf-8"],
  ])("MSH-18 %j on bytes in %s is a guess that is reported", async (declared, charset) => {
    expect(await read(sent(declared, charset, "7 × 6 mm."))).toMatchObject({
      reports: [{ text: "7 × 6 mm." }],
      warnings: [expect.stringContaining(`read as ${charset}`)],
    });
  });

  test("the feed's charset wins over MSH-18, in hexadecimal escapes too", async () => {
    expect(await textOf(sent("8859/1", "iso-8859-2", "Ł and \\XA3\\."), { charset: "8859/2" })).toBe("Ł and Ł.");
  });
});

describe("sections from OBX-3", () => {
  test.each([
    ["71250&GDT^CT CHEST^C4", "71250&IMP^CT CHEST^C4"],
    ["GDT^Body", "IMP^Summary"],
    ["18782-3^^LN", "55110-1^^LN"],
    ["L1^Findings^LOCAL", "L2^Impression^LOCAL"],
  ])("%s and %s mark findings and impression", async (findings, impression) => {
    expect(await sections(obx("A 7 mm nodule.", { 3: findings }), obx("Lung nodule.", { 3: impression }))).toEqual(
      NODULE,
    );
  });

  test("a feed may name its own codes and headings", async () => {
    const bytes = oru(obx("WHAT I SEE: A 7 mm nodule.", { 3: "Z1" }), obx("Lung nodule.", { 3: "z2" }));
    const report = await reportIn(bytes, {
      headings: { "What I see": "findings" },
      sectionCodes: { Z2: "impression" },
    });
    expect(sectionsOf(report)).toEqual(NODULE);
  });

  test("headings inside &GDT keep the history out of the findings", async () => {
    const found = await sections(
      obx("HISTORY: Mass?~FINDINGS:~A 7 mm nodule.", { 3: "&GDT" }),
      obx("Lung nodule.", { 3: "&IMP" }),
    );
    expect(found).toEqual({ history: "Mass?", ...NODULE });
  });

  test("an earlier study's findings and a technologist's comment are not read", async () => {
    const prior = obx("Findings: Large pneumothorax.", { 3: "18834-2" });
    const found = await sections(prior, obx(REPORT), obx("Patient has a cast.", { 3: "&TCM" }));
    expect(found).toEqual({ comparison: "Large pneumothorax.", ...NODULE, other: "Patient has a cast." });
  });

  test("a comment alone is no report", async () => {
    expect(await read(oru(obx("Patient moved.", { 3: "&TCM" })))).toMatchObject({ reason: "no-text" });
  });

  test.each(["1^Procedure", "1^Exam", "1^Radiology report"])("a whole report under %s is read", async (id) => {
    expect(await sections(obx(REPORT, { 3: id }))).toEqual(NODULE);
    expect(await sections(obx("There is a 7 mm nodule.", { 3: id }))).toEqual({ body: "There is a 7 mm nodule." });
  });

  test("a coded impression gives its words", async () => {
    expect(await sections(obx("61^Lung mass^ACR", { 2: "CE", 3: "71020&IMP" }))).toEqual({ impression: "Lung mass" });
  });

  test("offsets count code points", async () => {
    const found = await sections(obx("A 𝟕 mm 🫁 nodule.", { 3: "&GDT" }), obx("Lung nodule.", { 3: "&IMP" }));
    expect(found).toEqual({ ...NODULE, findings: "A 𝟕 mm 🫁 nodule." });
  });

  test("study ids, links and nulls are not text", async () => {
    const extras = ["1.2.840.10008.5.1", "https://pacs.example/study/1", '""'].map((value) =>
      obx(value, { 2: "ST", 3: "X" }),
    );
    expect(await sections(obx(REPORT), ...extras)).toEqual(NODULE);
  });
});

describe("notes", () => {
  test("a note beside a report is a comment", async () => {
    expect(await sections(obx(REPORT), "NTE|1||Rule out embolism.")).toEqual({
      ...NODULE,
      other: "Rule out embolism.",
    });
  });

  test("a note with an addendum is read", async () => {
    expect(await sections(obx(REPORT), "NTE|1||ADDENDUM: It is 8 mm.")).toEqual({ ...NODULE, addendum: "It is 8 mm." });
  });

  test("notes are the text of an empty OBX that names a section", async () => {
    const body = [
      obx("", { 3: "&GDT" }),
      "NTE|1||A 7 mm nodule.",
      obx("See comment", { 3: "&IMP" }),
      "NTE|1||Lung nodule.",
    ];
    expect(await sections(...body)).toEqual(NODULE);
  });

  test("notes alone are the report, but not on an exam that is under way", async () => {
    expect(await sections("NTE|1||The lungs are clear.")).toEqual({ body: "The lungs are clear." });
    const underWay = message(msh(), PID, obr({ 25: "I" }), "NTE|1||Patient is on the table.");
    expect(await read(underWay)).toMatchObject({ reason: "no-text" });
  });

  test("a pointer to a report is not one", async () => {
    expect(await read(oru(obx("See attached report.")))).toMatchObject({ reason: "no-text" });
  });
});

describe("limits", () => {
  test("a text of 200,000 characters is taken, and one more is not", async () => {
    const text = "No 🫁 mass".padEnd(11, ".").repeat(20_000);
    expect(await textOf(oru(obx(text)))).toBe(text);
    expect(await read(oru(obx(`${text}.`)))).toMatchObject({
      reason: "report-too-long",
      detail: expect.stringMatching(/200001.*200000/),
    });
  });

  test.each([
    ["bytes", () => oru(obx("x".repeat(32 * 1024 * 1024)))],
    ["segments", () => oru(obx(REPORT), "ZZZ|\r".repeat(100_000))],
    [
      "accessions",
      () => message(msh(), PID, obr({ 3: Array.from({ length: 101 }, (_, at) => at).join("~") }), obx(REPORT)),
    ],
  ])("a message with too many %s is rejected", async (_, build) => {
    expect(await read(build())).toMatchObject({ outcome: "rejected", reason: "message-too-large" });
  });
});
