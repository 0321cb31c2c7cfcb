import { isRead, type Section, type SectionedText } from "./section.ts";
import { indexable, type Span } from "./span.ts";

/** A sentence or list item. One that was hard-wrapped runs over its line breaks. */
export interface Sentence extends Span {
  section: Section;
  /** The organ or level subheading that it stands under (`LIVER:`), without its colon. */
  subheading: Span | null;
}

/** The sentences of the sections that are read, in order. They cover all of those sections but white space. */
export function findSentences({ text, sections }: SectionedText): Sentence[] {
  const plain = indexable(text);
  return sections.filter(isRead).flatMap((section) =>
    [...plain.slice(section.start, section.end).matchAll(/\S.*?(?:(?<!(?:^|\s)\d)[.?!](?=\s)|$)/gm)].map((match) => {
      const start = section.start + match.index;
      return { start, end: start + match[0].length, section, subheading: null };
    }),
  );
}
