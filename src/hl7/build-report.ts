import { type Exam, hashId, type Report } from "../report/report.ts";
import { isRead, type SectionedText, type SectionKind } from "../report/section.ts";
import { quoter } from "../report/span.ts";
import { ADDENDUM_EVENTS } from "./codes.ts";
import { type FeedProfile, lookUp } from "./feed-profile.ts";
import type { Filing } from "./filing.ts";
import { type Order, segmentOf } from "./order.ts";
import { code, repeats, value } from "./segment.ts";
import { readTime, statedZone } from "./time.ts";

/** The report for a filing and its text. */
export function buildReport(filing: Filing, read: SectionedText, profile: FeedProfile): Report {
  const { id, accession, patient, order } = filing;
  const { text, sections } = markAddendum(filing, read);
  const obr = segmentOf(order, "OBR");
  const isAddendumCode = code(obr, 25) === "A" && !lookUp(profile.statuses, "A");
  // The standard's A is "some results", but dictation systems send it with an addendum.
  const hasAddendum = sections.some(({ kind }) => kind === "addendum");
  const status = filing.status === "partial" && isAddendumCode && hasAddendum ? "appended" : filing.status;
  const { reportTime, messageTime, studyDate } = readTimes(order, profile);
  const exam = readExam(order);
  const reasons = repeats(obr, 31).map((reason) => reason(2) || reason(1));
  const reason = reasons.filter(Boolean).join("; ");
  const examName = sectionText(read, "exam");
  return {
    id,
    // Only what the sender said goes into the id, so that better section rules do not make a new version.
    versionId: hashId(id, status, reportTime, patient, exam, studyDate, reason, value(obr, 13), text),
    accession: accession.number,
    authority: accession.authority,
    status,
    reportTime,
    messageTime,
    patient,
    exam: exam ?? (examName ? { name: examName, code: null, system: null } : null),
    studyDate,
    indication: reason || sectionText(read, "history") || value(obr, 13) || null,
    text,
    sections,
  };
}

/** A message that is an addendum by its event or status need not say so in its text, and must not replace the report. */
function markAddendum({ order, status }: Filing, { text, sections }: SectionedText): SectionedText {
  const has = (kind: SectionKind): boolean => sections.some((section) => section.kind === kind);
  const isAddendum = ADDENDUM_EVENTS.includes(order.event) || (status === "appended" && !has("findings"));
  if (!isAddendum || has("addendum")) return { text, sections };
  return { text, sections: sections.map((section) => (isRead(section) ? { ...section, kind: "addendum" } : section)) };
}

function readTimes(order: Order, profile: FeedProfile): Pick<Report, "reportTime" | "messageTime" | "studyDate"> {
  const [msh, obr, txa] = ["MSH", "OBR", "TXA"].map((name) => segmentOf(order, name));
  const zone = statedZone(value(msh, 7)) ?? profile.timeZone;
  const valid = (...times: string[]): string[] => times.flatMap((time) => readTime(time, zone) ?? []);
  const messageTime = valid(value(msh, 7))[0] ?? null;
  // Originated, transcribed, edited and authenticated.
  const ofDocument = [6, 7, 8].flatMap((field) => repeats(txa, field).map((time) => time()));
  const signed = repeats(txa, 22).map((signer) => signer(15));
  const stated = valid(value(obr, 22), ...ofDocument, ...signed).sort((a, b) => Date.parse(b) - Date.parse(a));
  return {
    reportTime: stated[0] ?? null,
    messageTime,
    studyDate: valid(value(obr, 7), value(obr, 8), value(txa, 4))[0] ?? null,
  };
}

function readExam(order: Order): Exam | null {
  const obr = segmentOf(order, "OBR");
  // OBR-4 has a code, its name and its system, then the same again in another system.
  const first = value(obr, 4, 1) || value(obr, 4, 2) ? 1 : 4;
  const [examCode = null, name = null, system = null] = [0, 1, 2].map((at) => value(obr, 4, first + at) || null);
  return examCode || name ? { name, code: examCode, system } : null;
}

function sectionText({ text, sections }: SectionedText, kind: SectionKind): string {
  const wanted = sections.filter((section) => section.kind === kind);
  return wanted.map(quoter(text)).join(" ").replace(/\s+/g, " ");
}
