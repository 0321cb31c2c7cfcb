import type { Section, SectionKind } from "./section.ts";
import { indexable } from "./span.ts";

const KINDS: Record<string, SectionKind> = {
  findings: "findings", report: "findings", interpretation: "findings", impression: "impression", conclusion: "impression",
  opinion: "impression", addendum: "addendum", exam: "exam", history: "history", comparison: "comparison",
};

export function findSections(text: string): Section[] {
  const plain = indexable(text);
  const headings = [...plain.matchAll(new RegExp(`\\b(${Object.keys(KINDS).join("|")}):\\s*`, "gi"))];
  if (headings.length === 0) return [{ kind: "body", start: 0, end: plain.length }];
  return headings.map((heading, at) => {
    const start = heading.index + heading[0].length;
    const end = start + plain.slice(start, headings[at + 1]?.index).trimEnd().length;
    return { kind: KINDS[heading[1]?.toLowerCase() ?? ""] ?? "other", start, end };
  });
}
