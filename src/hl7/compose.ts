import { findSections } from "../report/find-sections.ts";
import { checkReportLength } from "../report/report.ts";
import { isRead, type Section, type SectionedText, type SectionKind } from "../report/section.ts";
import { indexable } from "../report/span.ts";
import { SECTION_CODES } from "./codes.ts";
import { type Block, checkRawLength, type SectionNamer } from "./documents/document.ts";
import { lookUp } from "./feed-profile.ts";

type Headings = Record<string, SectionKind>;

/** Names sections by the feed's headings, then the standard codes, then the headings that any report may have. */
export function sectionNamer(headings: Headings): SectionNamer {
  const known = new Map<string, SectionKind | null>();
  const asHeading = (name: string): SectionKind | null => {
    const probe = `${name.replace(/:$/, "")}:\n`;
    const [first] = findSections(`${probe}Normal.`, headings);
    // "Report" names the whole text, not its findings.
    const isWhole = first?.kind === "body" || /\b(?:reports?|results?|text)$/i.test(name);
    return first?.start === indexable(probe).length && !isWhole ? first.kind : null;
  };
  return (code, name) => {
    const coded = lookUp(headings, code) ?? lookUp(headings, name) ?? lookUp(SECTION_CODES, code);
    if (coded || name === "") return coded ?? null;
    if (!known.has(name)) known.set(name, asHeading(name));
    return known.get(name) ?? null;
  };
}

/** Neighbouring blocks of one kind as one, with plain line ends and no control characters or blank edges. */
function joinRuns(blocks: Block[]): Block[] {
  checkRawLength(blocks.reduce((length, { text }) => length + text.length + 1, 0));
  const runs: Block[] = [];
  for (const block of blocks) {
    const run = runs.at(-1);
    if (run && !block.title && (run.kind === block.kind || block.text.trim() === "")) run.text += `\n${block.text}`;
    else runs.push({ ...block });
  }
  return runs.map((run) => ({ ...run, text: tidy(run.text) })).filter(({ text }) => text !== "");
}

function tidy(text: string): string {
  const lines = text.split(/\r\n|[\r\n\v\f\u0085\u2028\u2029]/);
  // A surrogate without its pair, which RTF can spell, would not survive being stored.
  return lines
    .map((line) => line.replace(/[^\P{Cc}\t]|\p{Cs}|[\uFEFF\u00AD]/gu, "").trimEnd())
    .join("\n")
    .trim();
}

function shown({ title, text }: Block): string {
  return title ? `${tidy(title)}\n${text}` : text;
}

/** The text that blocks make. Past the limit it is a `too-large` error. */
export function composeText(blocks: Block[]): string {
  const text = joinRuns(blocks).map(shown).join("\n\n");
  checkReportLength(text);
  return text;
}

/** The text that blocks make, and its sections: from the sender's codes, and from the headings inside each. */
export function compose(blocks: Block[], headings: Headings): SectionedText {
  const text = composeText(blocks);
  let end = -2;
  const sections = joinRuns(blocks).flatMap((run) => {
    end += 2 + indexable(shown(run)).length;
    return shift(sectionsOfRun(run, headings), end - indexable(run.text).length);
  });
  if (sections.some(isRead)) return { text, sections };
  // A sender may put a whole report under a code such as "procedure description".
  const headed = findSections(text, headings);
  return {
    text,
    sections: headed.some(({ kind }) => kind === "findings" || kind === "impression") ? headed : sections,
  };
}

function sectionsOfRun({ text, kind }: Block, headings: Headings): Section[] {
  if (kind === null || kind === "body") return findSections(text, headings);
  if (kind === "findings") {
    // &GDT often holds everything but the impression, under its own headings.
    const own = findSections(text, headings);
    const hasOwn = own.some((section) => ["findings", "history", "technique", "comparison"].includes(section.kind));
    if (hasOwn) return own.map((section) => (section.kind === "body" ? { ...section, kind } : section));
  }
  // Read as if it had its heading, so that a repeated heading and a signature are left out as in any report.
  const heading = `${kind.toUpperCase()}:\n`;
  const found = shift(findSections(heading + text, { ...headings, [kind]: kind }), -heading.length);
  const keepsKind = kind === "addendum" || !isRead({ kind, start: 0, end: 0 });
  return found.map((section) =>
    isRead(section) && (keepsKind || section.kind === "body") ? { ...section, kind } : section,
  );
}

function shift(sections: Section[], by: number): Section[] {
  return sections
    .map(({ kind, start, end }) => ({ kind, start: Math.max(start + by, 0), end: end + by }))
    .filter(({ start, end }) => start < end);
}
