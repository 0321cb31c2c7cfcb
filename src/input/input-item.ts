import { RadthreadError } from "../error.ts";
import type { Report } from "../report/report.ts";

/** What became of one message, line or row. `where` names it: `feed.hl7, message 3`. A warning names a guess. */
export type InputItem =
  | { outcome: "accepted"; where: string; report: Report; hasNumericId: boolean }
  | { outcome: "skipped" | "rejected" | "warning"; where: string; detail: string };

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
