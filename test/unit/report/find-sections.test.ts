import { describe, expect, it } from "vitest";
import { findSections } from "../../../src/report/find-sections.ts";
import { isRead, type SectionKind } from "../../../src/report/section.ts";
import { quoter } from "../../../src/report/span.ts";

function sectionsOf(text: string, extra?: Record<string, SectionKind>): string[] {
  return findSections(text, extra).map((section) => `${section.kind}: ${quoter(text)(section)}`);
}

function readOf(text: string): string[] {
  return findSections(text)
    .filter(isRead)
    .map((section) => `${section.kind}: ${quoter(text)(section)}`);
}

const BOTH = ["findings: Small nodule.", "impression: Benign."];

describe("headings", () => {
  it.each([
    "FINDINGS: Small nodule.\nIMPRESSION: Benign.",
    "Findings:\r\nSmall nodule.\r\n\r\nImpression:\r\nBenign.\r\n",
    "findings: Small nodule.\nimpression: Benign.",
    "FINDINGS\nSmall nodule.\nIMPRESSION\nBenign.",
    "Findings\n--------\nSmall nodule.\n\nConclusions\n===========\nBenign.",
    "REPORT: Small nodule.\nOPINION: Benign.",
    "INTERPRETATION: Small nodule.\nSUMMARY: Benign.",
    "DESCRIPTION: Small nodule.\nDIAGNOSIS: Benign.",
    "RESULTS : Small nodule.\nIMPRESSION(S): Benign.",
    "COMMENT: Small nodule.\nIMPRESSION: Benign.",
    "REPORT: Small nodule.\nComment: Benign.",
    "FINDINGS (CT CHEST): Small nodule.\nFINAL IMPRESSION: Benign.",
    "CT ABDOMEN AND PELVIS FINDINGS: Small nodule.\nIMPRESSION/RECOMMENDATIONS: Benign.",
    "**Findings:** Small nodule.\n**Impression**: Benign.",
    "## Findings\nSmall nodule.\n## Impression\nBenign.",
    "*** FINDINGS ***\nSmall nodule.\n[IMPRESSION]\nBenign.",
    "Findings - Small nodule.\nImpression - Benign.",
    "FINDINGS Small nodule. IMPRESSION Benign.",
    "FINDINGS:Small nodule.IMPRESSION:Benign.",
    "FINDIGNS: Small nodule.\nIMPRESION: Benign.",
    "1. FINDINGS: Small nodule.\n2. IMPRESSION: Benign.",
    "EXAM:,CT chest,FINDINGS: , Small nodule.,IMPRESSION:,Benign.",
    "EXAM: CT chest HISTORY: cough FINDINGS: Small nodule. IMPRESSION: Benign.",
    "HISTORY: COUGH FINDINGS: Small nodule. IMPRESSION: Benign.",
    "HISTORY: evaluate for\nFINDINGS: Small nodule.\nIMPRESSION: Benign.",
    "HISTORY: EVALUATE FOR\nFINDINGS\nSmall nodule.\nIMPRESSION\nBenign.",
    "EXAM: CT chestFINDINGS: Small nodule.IMPRESSION: Benign.",
    "DIAGNOSIS: Lung cancer\nFINDINGS: Small nodule.\nIMPRESSION: Benign.",
    "REPORT: CT for embolism\nHISTORY: Cough\nFINDINGS: Small nodule.\nIMPRESSION: Benign.",
    "CLINICAL FINDINGS: Fracture\nCLINICAL IMPRESSION: Pneumonia\nREPORT: Small nodule.\nIMPRESSION: Benign.",
  ])("are found in %j", (text) => expect(readOf(text)).toEqual(BOTH));

  it("may come in any order", () => {
    expect(sectionsOf("IMPRESSION: Benign.\nHISTORY: Cough.\nFINDINGS: Small nodule.")).toEqual([
      "impression: Benign.",
      "history: Cough.",
      "findings: Small nodule.",
    ]);
  });

  it.each(["Findings and impression:", "FINDINGS/IMPRESSION:", "Impression & Findings\n"])("joins %j", (heading) => {
    expect(sectionsOf(`${heading} Small nodule.`)).toEqual(["impression: Small nodule."]);
  });

  it.each([
    "There are the following findings: a nodule and a cyst.",
    "THERE ARE THE FOLLOWING FINDINGS: A NODULE.",
    "Findings are consistent with pneumonia.",
    "FINDINGS ARE CONSISTENT WITH PNEUMONIA.",
    "IMPRESSION ON THE THECAL SAC BY A DISC.",
    "The disc makes an extrinsic\nimpression\non the thecal sac.",
    "THERE ARE NO ACUTE\nFINDINGS.\nTHE HEART IS NORMAL.",
    "THERE ARE NO ACUTE\nFINDINGS\nIN THE CHEST.",
    "Comparison CT shows a cyst. History of trauma is noted.",
    "Cord compression: none.\nOther findings: a cyst.\nContrast: leaks into the pelvis.",
    "LUNGS: Clear.\nDescription: Solid.\nAssessment: Benign.\nBONES:\nIntact.",
    "These are typical FINDINGS of pneumonia.",
  ])("are not found in %j", (words) => {
    expect(sectionsOf(`FINDINGS: ${words}\nIMPRESSION: Benign.`)).toEqual([
      `findings: ${words}`,
      "impression: Benign.",
    ]);
  });

  it.each(["INDICATON", "INDCATION", "IDICATION", "Indictaion", "INDICATIONS", "HISTROY", "CLINICAL INDICATON"])(
    "take %s for the history, never the impression",
    (heading) => {
      expect(sectionsOf(`IMPRESSION: Benign.\n${heading}: Pneumonia.`)).toEqual([
        "impression: Benign.",
        "history: Pneumonia.",
      ]);
    },
  );

  it("include a site's own, which win", () => {
    const extra = { Befund: "findings", "Résumé:": "impression", comment: "other" } as const;
    expect(sectionsOf("BEFUND: Small nodule.\nRÉSUMÉ: Benign.\nComment: Moved.", extra)).toEqual([
      ...BOTH,
      "other: Moved.",
    ]);
  });

  it("have offsets in code points", () => {
    expect(findSections("HISTORY: 😀\nFINDINGS: Cyst.").at(-1)).toEqual({ kind: "findings", start: 21, end: 26 });
  });
});

describe("findings without a heading", () => {
  it("are the whole of a report that has none", () => {
    expect(sectionsOf("\nCHEST\nSmall nodule.\n\nNo effusion.\n")).toEqual([
      "body: CHEST\nSmall nodule.\n\nNo effusion.",
    ]);
  });

  it("may be in any script", () => expect(sectionsOf("Киста печени")).toEqual(["body: Киста печени"]));

  it.each([
    ["Small nodule.", "body"],
    ["TECHNIQUE: Axial images were obtained. Contrast was given. Small nodule.", "body"],
    ["CT FOR EMBOLISM\nHISTORY: Cough.\nCOMPARISON: None.\nSmall nodule.", "body"],
    ["HISTORY: Cough.\nEvaluate for pneumonia.\n\nSmall nodule.", "body"],
    ["FINDINGS:\nComparison: CT of May.\nSmall nodule.", "findings"],
  ])("are read in %j", (start, kind) => {
    expect(readOf(`${start}\nIMPRESSION: Benign.`)).toEqual([`${kind}: Small nodule.`, "impression: Benign."]);
  });

  it.each(["City Hospital\n", "TECHNIQUE: Axial CT.\n"])(
    "are read after %j though a findings heading comes later",
    (start) => {
      expect(readOf(`${start}There is a nodule.\nRESULT: Abnormal.`)).toEqual([
        "body: There is a nodule.",
        "findings: Abnormal.",
      ]);
    },
  );

  it.each(["Known cancer, there is concern for a mass.", "CHEST\nPneumonia last week."])(
    "are not seen in the request %j",
    (start) => {
      expect(readOf(`${start}\nFINDINGS: Cyst.`)).toEqual(["findings: Cyst."]);
    },
  );

  it("start at an organ subheading", () => {
    expect(sectionsOf("TECHNIQUE: Axial CT\nLIVER: Cyst.\nSPLEEN: Normal.")).toEqual([
      "technique: Axial CT",
      "findings: LIVER: Cyst.\nSPLEEN: Normal.",
    ]);
  });

  it("are read after a history on the same line", () => {
    expect(readOf("HISTORY: Cough. There is a nodule.")).toEqual(["body: There is a nodule."]);
  });

  it.each([
    "HISTORY:\n1. Lung cancer.\n2. Pneumonia.",
    "HISTORY: Cough. Prior CT shows a mass. There is concern for pneumonia.",
    "COMPARISON: CT of May, which shows a mass.",
  ])("are not seen in %j", (start) => expect(readOf(`${start}\nIMPRESSION: Benign.`)).toEqual(["impression: Benign."]));

  it("go on after a recommendation", () => {
    expect(sectionsOf("IMPRESSION:\n1. Nodule.\nRecommendation: CT.\n2. Cyst.")).toEqual([
      "impression: 1. Nodule.",
      "recommendation: CT.",
      "impression: 2. Cyst.",
    ]);
  });
});

describe("an addendum", () => {
  const REPORT = "FINDINGS: Small nodule.\nIMPRESSION: Benign.";

  it.each([
    "ADDENDUM:",
    "Addendum #2:",
    "********ADDENDUM********\n",
    "******** ADDENDUM #1 ********\n",
    "ADDENDUM (03/12/2025 14:05):",
    "Addendum by Dr. Ana Lee on 3/12/2025 2:05 PM:",
    "ADDENDUM 03/12/2025\n",
    "--- Addendum Begins ---\n",
    "ADDENDUM REPORT\n",
    "ADDENDUM:\nIMPRESSION:",
  ])("opens with %j, before or after its report", (banner) => {
    expect(readOf(`${REPORT}\n\n${banner} Also a cyst.`)).toEqual([...BOTH, "addendum: Also a cyst."]);
    expect(readOf(`${banner} Also a cyst.\n\n${REPORT}`)).toEqual(["addendum: Also a cyst.", ...BOTH]);
  });

  it("ends at the banner of the original report", () => {
    expect(sectionsOf("ADDENDUM: Also a cyst.\n---- ORIGINAL REPORT ----\nSmall nodule.")).toEqual([
      "addendum: Also a cyst.",
      "body: Small nodule.",
    ]);
  });

  it("keeps words that name the section it amends", () => {
    expect(sectionsOf("ADDENDUM: Amendment to impression: A cyst.")).toEqual([
      "addendum: Amendment to impression: A cyst.",
    ]);
  });
});

describe("boilerplate", () => {
  it.each([
    "\n\nElectronically signed by: Ana Lee, MD on 03/11/2025 2:30 PM",
    " Electronically signed by Ana Lee, M.D.",
    "\nDictated by: Ana Lee\nTranscribed by: jk\nD: 03/11/2025",
    "\nThis document has been electronically signed by: Ana Lee, M.D.\non Aug 14 2025 07:47AM",
    "\nThis report has been electronically\nsigned by Ana Lee on 3/11/2025",
    "\nRequested By: May,Tony F. M.D.\n\nSigned by\nAna Lee\nConsultant Radiologist",
    "\n\nAna B. Lee, M.D.\nStaff Radiologist\n555-010-0199",
    "\nDr Ana Lee",
    "\n*** END OF REPORT ***\nPage 1 of 1",
    "\n________\nWorkstation ID: RAD12",
    " This report was made with voice\nrecognition software. Thank you for this referral.",
    "\nI have personally reviewed the images and agree with the resident's report.",
  ])("%j is left out", (footer) => {
    expect(readOf(`FINDINGS: Small nodule.\nIMPRESSION: Benign.${footer}`)).toEqual(BOTH);
    expect(sectionsOf(`Small nodule.${footer}`)).toEqual(["body: Small nodule."]);
  });

  it("above a report without headings is left out", () => {
    expect(sectionsOf("*** FINAL REPORT ***\nPatient: Jo Roe\nMRN: 12\nSmall nodule.")).toEqual([
      "body: Small nodule.",
    ]);
  });

  it.each([
    "Consent was\nsigned by the patient. A mass is seen.",
    "Reviewed by Dr. Lee, who agrees that there is a fracture.",
    "The CT was\nreviewed by Dr. Lee and a fracture found.",
    "Discussed with Ana Lee, MD at 14:05.",
    "I personally reviewed the prior CT and there is a new 8 mm nodule.",
    "Thank you for referring this patient, whose CT shows a mass.",
  ])("is not %j", (words) => expect(sectionsOf(`IMPRESSION: ${words}`)).toEqual([`impression: ${words}`]));

  it.each([
    "\nSmall left pneumothorax.",
    "\nSMALL LEFT PNEUMOTHORAX",
    "\nPneumothorax at 14:05.",
    ". There is a pneumothorax.",
  ])("does not take %j with it", (rest) =>
    expect(readOf(`IMPRESSION: Cyst.\nSigned by: Ana Lee${rest}`).at(-1)).toMatch(/pneumothorax/i),
  );
});
