import { RadthreadError } from "../error.ts";
import { isWithdrawn, type Report } from "../report/report.ts";
import type { SectionedText } from "../report/section.ts";
import { buildReport } from "./build-report.ts";
import { EVENTS_WITHOUT_CONTENT } from "./codes.ts";
import { sectionNamer } from "./compose.ts";
import { readContent } from "./content.ts";
import { MAX_PDF_MS } from "./documents/pdf.ts";
import { type FeedProfile, feedProfileSchema } from "./feed-profile.ts";
import type { Filing } from "./filing.ts";
import { type Intake, type Rejected, rejected, type Skipped } from "./intake.ts";
import { type Reading, readReportText } from "./report-text.ts";
import { type Segment, value } from "./segment.ts";
import { statedZone } from "./time.ts";
import { triage } from "./triage.ts";

export type { Intake } from "./intake.ts";

type Text = SectionedText | Skipped | Rejected;

/** What one message comes to: its reports, a patient merge, or the reason for neither. Bad input never throws. */
export async function readMessage(bytes: Buffer, profile: FeedProfile = feedProfileSchema.parse({})): Promise<Intake> {
  const triaged = triage(bytes, profile);
  if (triaged.outcome !== "accepted") return triaged;
  const { message, filings } = triaged;
  const { headings } = profile;
  const warnings = new Set(message.charsetWarning ? [message.charsetWarning] : []);
  const reading = { headings, nameSection: sectionNamer(profile), budget: { remainingMs: MAX_PDF_MS }, warnings };

  const texts = new Map<Segment[], Text>();
  const reports: Report[] = [];
  let unread: Skipped | undefined;
  for (const filing of filings) {
    const text = texts.get(filing.body) ?? (await readText(filing, reading));
    texts.set(filing.body, text);
    if (!("outcome" in text)) reports.push(buildReport(filing, text, profile));
    else if (isWithdrawn(filing)) reports.push(buildReport(filing, { text: "", sections: [] }, profile));
    else if (text.outcome === "rejected") return text;
    else unread ??= text;
  }
  if (unread && reports.length === 0) return unread;

  if (unread) warnings.add(`one of the message's orders gave no report: ${unread.detail}`);
  if (reports.some(({ status }) => status === "unknown")) {
    warnings.add("the status in OBR-25, OBX-11 or TXA-17 is missing or unknown; set the feed's statuses");
  }
  if (!profile.timeZone && !statedZone(value(message.header, 7))) {
    warnings.add("times without an offset were read in this machine's zone; set the feed's timeZone");
  }
  return { outcome: "accepted", reports, warnings: [...warnings] };
}

async function readText({ body, order, status }: Filing, reading: Reading): Promise<Text> {
  // On a notice, or an exam that is only scheduled or under way, a note is a comment.
  const notesMayBeReport = status !== "registered" && !EVENTS_WITHOUT_CONTENT.includes(order.event);
  try {
    return await readReportText(readContent(body, reading.nameSection), notesMayBeReport, reading);
  } catch (error) {
    if (!(error instanceof RadthreadError) || error.code === "unavailable") throw error;
    return rejected(error.code === "too-large" ? "report-too-long" : "unreadable-document", error.message, "OBX-5");
  }
}
