import { describe, expect, it } from "vitest";
import { observationsOf, onlyObservation } from "./labelled.ts";

const EXAM = { exam: "CT CHEST" };

describe("qualifiers", () => {
  it.each([
    ["[The heart|1 site] is [mildly enlarged|1].", "severity", "mild"],
    ["[Mild to moderate emphysema|1].", "severity", "mild to moderate"],
    ["[A minimally displaced fracture|1].", "severity", "minimally displaced"],
    ["[The effusion|1] is small.", "severity", "small"],
    ["[Grade 2 anterolisthesis|1].", "severity", "grade 2"],
    ["[An old infarct|1].", "acuity", "old"],
    ["[Acute on chronic subdural hematoma|1].", "acuity", "acute on chronic"],
    ["[A calcified nodule|1].", "composition", "calcified"],
    ["[A non-calcified nodule|1].", "composition", "noncalcified"],
    ["[The nodule|1] in [the lingula|1 site] is not calcified.", "composition", "noncalcified"],
    ["[A part-solid nodule|1].", "composition", "part-solid"],
    ["[A mass|1] in [the left breast|1 site], BI-RADS category 4A.", "category", "BI-RADS 4A"],
    ["[A nodule|1]. Lung-RADS 3.", "category", "Lung-RADS 3"],
    ["[A hepatic lesion|1] (LR-5).", "category", "LI-RADS 5"],
    ["[A Bosniak IIF cyst|1].", "category", "Bosniak IIF"],
  ])("%s has the %s %s", (markup, kind, value) => {
    expect(onlyObservation(`FINDINGS: ${markup}`, EXAM).qualifiers).toEqual([{ kind, value }]);
  });

  it.each([
    "[Small bowel obstruction|1].",
    "[A nodule|1] with a calcified rim.",
    "[A nodule|1] and small vessels.",
    "[A cyst|1].\nOverall assessment: BI-RADS 4.",
  ])("%s has none", (markup) => {
    expect(onlyObservation(`FINDINGS: ${markup}`, EXAM).qualifiers).toEqual([]);
  });
});

describe("a negative", () => {
  it.each([
    "No [large effusion|1 no].",
    "No [central embolus|1 no].",
    "No [saddle embolus|1 no].",
    "No [new nodule|1 no].",
    "No [other nodules|1 no].",
    "No [significant stenosis|1 no].",
    "No [displaced rib fracture|1 no].",
    "No [acute cardiopulmonary disease|1 no].",
    "No [spiky nodule|1 no].",
    "No [new blebbing|1 no].",
    "No [nodule|1 no] larger than 4 mm.",
    "No [nodule|1 no] measuring over [4 mm|1 size].",
    "No [pneumothorax|1 no] of significance.",
    "No [nodules|1 no] are seen elsewhere.",
    "Otherwise no [nodules|1 no].",
    "No large [effusion|1 no].",
    "No [embolus|1 no] in [the central pulmonary arteries|1 site].",
    "No [consolidation|1 no] at [the lung bases|1 site].",
    "No [axillary adenopathy|1 no].",
    "The medial meniscus is intact, without [tear|1 no].",
    "The left kidney is normal, without [hydronephrosis|1 no].",
    "No [tear|1 no] of [the medial meniscus|1 site].",
    "No [thrombus|1 no] in [the popliteal vein|1 site].",
  ])("is qualified in %s", (markup) => {
    expect(onlyObservation(`FINDINGS: ${markup}`, EXAM)).toMatchObject({
      presence: "absent",
      qualifiedAbsence: true,
      sizeMm: [],
    });
  });

  it.each([
    "No [pleural effusion|1 no].",
    "No evidence of [pulmonary embolism|1 no].",
    "No [focal consolidation|1 no].",
    "The lungs are clear, without [effusion|1 no].",
    "No [pneumothorax|1 no] on [either side|1 site].",
    "No [nodule|1 no] in [the lungs|1 site].",
    "[The heart|1 site] is not [enlarged|1 no].",
    "No [small bowel obstruction|1 no].",
    "\nLIVER: No [focal lesion|1 no].",
  ])("is plain in %s", (markup) => {
    expect(onlyObservation(`FINDINGS: ${markup}`, EXAM)).toMatchObject({ presence: "absent", qualifiedAbsence: false });
  });

  it("keeps its side, and says nothing of the other", () => {
    expect(onlyObservation("FINDINGS: No [left pneumothorax|1 no].")).toMatchObject({
      laterality: "left",
      qualifiedAbsence: true,
    });
  });

  it("keeps the word that limits it", () => {
    expect(onlyObservation("FINDINGS: No [large effusion|1 no].").qualifiers).toEqual([
      { kind: "extent", value: "large" },
    ]);
  });

  it("is qualified by a new that opens its list", () => {
    const [, mass] = observationsOf("FINDINGS: No [new nodule|1 no] or [mass|2 no].");
    expect(mass?.qualifiers).toEqual([{ kind: "extent", value: "new" }]);
  });

  it("is not qualified by a new in an earlier clause", () => {
    const [, pneumothorax] = observationsOf("FINDINGS: [New effusion|1 new], but no [pneumothorax|2 no].");
    expect(pneumothorax?.qualifiedAbsence).toBe(false);
  });

  it("is kept apart from the finding that it sets itself beside", () => {
    expect(observationsOf("FINDINGS: [A nodule|1]. No [other nodules|1 no].")).toMatchObject([
      { presence: "present", conflicts: [] },
      { presence: "absent", qualifiedAbsence: true },
    ]);
  });
});
