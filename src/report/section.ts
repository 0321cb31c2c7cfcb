import type { Span } from "./span.ts";

/** `body` is text under no heading that is read as findings, as in a report with no headings. */
export const READ_SECTION_KINDS = ["findings", "impression", "addendum", "recommendation", "body"] as const;
export const SECTION_KINDS = [...READ_SECTION_KINDS, "exam", "history", "technique", "comparison", "other"] as const;
export type SectionKind = (typeof SECTION_KINDS)[number];

/** A part of a report, without its heading, any signature, or white space at its edges. */
export interface Section extends Span {
  kind: SectionKind;
}

/** A text with its sections, in reading order and not overlapping. */
export interface SectionedText {
  text: string;
  sections: Section[];
}

/** Whether the section may yield observations. The clinical question in a history never does. */
export function isRead(section: Section): boolean {
  return READ_SECTION_KINDS.some((kind) => kind === section.kind);
}
