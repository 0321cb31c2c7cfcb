import type { Bundle } from "fhir/r4.js";
import type { Delivered } from "../../src/fhir/delivered.ts";

/** A FHIR server, or the shadow folder. An outage is thrown as a RadthreadError `unavailable`. */
export interface Destination {
  /** What it holds under the id of a DiagnosticReport. */
  read(id: string, signal: AbortSignal): Promise<Delivered | undefined>;
  /** All of the bundle or none. */
  write(bundle: Bundle, signal: AbortSignal): Promise<void>;
}

/** The server works, and will not take this one report. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  /** The HTTP status, or null where no answer came. */
  readonly status: number | null;
  /** The server's own words. They may hold patient data, so they go only to the ledger. */
  readonly answer: string;

  constructor(status: number | null, answer: string) {
    super("the FHIR server refused a report");
    this.status = status;
    this.answer = answer;
  }
}
