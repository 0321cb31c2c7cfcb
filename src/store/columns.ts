import { RadthreadError } from "../error.ts";
import { hashId, type PatientId } from "../report/report.ts";

/** PostgreSQL cannot index more than about 2,700 bytes. */
const MAX_KEY_LENGTH = 200;

/** A sender's text for an indexed column: itself where it is ordinary, with NUL escaped, and its hash where it is long. */
export function searchKey(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  return escaped.length > MAX_KEY_LENGTH ? `\\#${hashId(text)}` : escaped;
}

export function patientKey({ id, authority }: PatientId): string {
  return hashId(authority, id);
}

/** The value of a `json` column. */
export function parseStored<T>({ json }: { json: string }): T {
  try {
    return JSON.parse(json);
  } catch {
    // The parser's own message quotes the row.
    throw new RadthreadError("bad-setting", "the database holds a damaged row; restore it from a backup");
  }
}

/** An order that is the same under every locale, for `sort`. */
export function compare<T extends string | number>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
