import type { Annotated } from "../../src/coref/annotation.ts";
import type { ErrorCode } from "../../src/error.ts";
import type { SectionedText } from "../../src/report/section.ts";

export interface ModelOptions {
  /** By default the shipped model. */
  folder: string | undefined;
  threads: number | undefined;
}

/** A worker gets `load` once, then one `annotate` at a time, and answers each. */
export type WorkerRequest = ({ kind: "load" } & ModelOptions) | { kind: "annotate"; document: SectionedText };

export type WorkerReply =
  | { kind: "loaded"; version: string }
  | { kind: "annotated"; annotated: Annotated }
  | { kind: "failed"; code: ErrorCode; message: string };
