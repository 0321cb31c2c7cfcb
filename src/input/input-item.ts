import { RadthreadError } from "../error.ts";
import type { Report } from "../report/report.ts";

export interface Accepted {
  outcome: "accepted";
  /** Such as `feed.hl7, message 3`. */
  where: string;
  report: Report;
  /** Whether the report's id was a JSON number. */
  hasNumericId: boolean;
}

/** Why there is no report, or, as a warning, what was guessed in reading one. */
export interface Notice {
  outcome: "skipped" | "rejected" | "warning";
  where: string;
  detail: string;
}

/** What became of one message, line or row. */
export type InputItem = Accepted | Notice;

/** The report that `read` gives, or the rejection that it throws. */
export function attempt(where: string, read: () => Report, hasNumericId = false): InputItem {
  try {
    return { outcome: "accepted", where, report: read(), hasNumericId };
  } catch (error) {
    return rejection(where, error);
  }
}

/** Faults of no known cause are not the input's, and are thrown on. */
export function rejection(where: string, error: unknown): InputItem {
  if (!(error instanceof RadthreadError)) throw error;
  return { outcome: "rejected", where, detail: error.message };
}

export function badInput(message: string): RadthreadError {
  return new RadthreadError("bad-input", message);
}
