import { SaxesParser } from "saxes";
import { RadthreadError } from "../../error.ts";
import type { SectionKind } from "../../report/section.ts";
import { type Block, checkRawLength, type Document, type SectionNamer, sniffDocument } from "./document.ts";

/** CDA entries nest about twenty deep. */
const MAX_DEPTH = 1000;

/** What the narrative's elements leave in the text when they open and close. */
const OPENING = new Map(["paragraph", "item", "tr", "br"].map((name) => [name, "\n"]));
const CLOSING = new Map(Object.entries({ paragraph: "\n", list: "\n", table: "\n", caption: ": ", td: " ", th: " " }));

interface OpenSection {
  code: string;
  title: string;
  kind: SectionKind | null;
}

/**
 * The narrative of a CDA document, one block to a section, or the file that it wraps in place of one.
 * Coded entries repeat the narrative and are not read. The parser expands no entity and follows no reference.
 */
export function readCda(xml: string, nameSection: SectionNamer): Block[] | Document {
  const parser = new SaxesParser();
  const path: string[] = [];
  const sections: OpenSection[] = [];
  const blocks: Block[] = [];
  let narrative: { depth: number; text: string; listCounts: (number | null)[] } | undefined;
  let deletedAt: number | undefined;
  let wrapped: { isBase64: boolean; data: string } | undefined;
  let length = 0;
  const isIn = (parent: string, name: string): boolean => path.at(-1) === name && path.at(-2) === parent;
  const write = (text: string): void => {
    if (narrative && deletedAt === undefined) narrative.text += text;
    length += text.length;
    checkRawLength(length);
  };
  const onText = (text: string): void => {
    const section = sections.at(-1);
    if (narrative) write(text.replace(/\s+/g, " "));
    else if (section && isIn("section", "title")) section.title = (section.title + text).slice(0, 200);
    else if (wrapped && isIn("nonXMLBody", "text")) wrapped.data += text;
  };

  parser.on("text", onText);
  parser.on("cdata", onText);
  parser.on("opentag", ({ name: qualified, attributes }) => {
    const name = qualified.slice(qualified.indexOf(":") + 1);
    if (path.push(name) > MAX_DEPTH) throw new RadthreadError("bad-input", "its XML is nested too deeply");
    const section = sections.at(-1);
    if (narrative) {
      if (attributes.revised === "delete") deletedAt ??= path.length;
      write(OPENING.get(name) ?? "");
      const { listCounts } = narrative;
      if (name === "list") listCounts.push(attributes.listType === "ordered" ? 0 : null);
      const count = listCounts.at(-1);
      if (name === "item" && typeof count === "number") {
        listCounts.splice(-1, 1, count + 1);
        write(`${count + 1}. `);
      }
    } else if (name === "section") sections.push({ code: "", title: "", kind: null });
    else if (section && isIn("section", "code")) section.code = attributes.code ?? "";
    else if (isIn("section", "text")) narrative = { depth: path.length, text: "", listCounts: [] };
    else if (isIn("nonXMLBody", "text")) wrapped = { isBase64: attributes.representation === "B64", data: "" };
  });
  parser.on("closetag", () => {
    if (narrative?.depth === path.length) {
      blocks.push(toBlock(narrative.text, sections));
      write(sections.at(-1)?.title ?? "");
      narrative = undefined;
    }
    if (deletedAt === path.length) deletedAt = undefined;
    const name = path.pop() ?? "";
    if (narrative) write(CLOSING.get(name) ?? "");
    if (name === "list") narrative?.listCounts.pop();
    if (!narrative && name === "section") sections.pop();
    const section = sections.at(-1);
    if (section && !narrative && path.at(-1) === "section" && (name === "code" || name === "title")) {
      section.kind = nameSection(section.code, section.title.trim());
    }
  });
  // The parser's own message may quote the document.
  parser.on("error", () => {
    throw new RadthreadError("bad-input", `its XML is not well formed at line ${parser.line}, column ${parser.column}`);
  });
  parser.ENTITIES.nbsp = " ";
  parser.write(xml.trim()).close();
  if (!wrapped) return blocks;
  return sniffDocument(wrapped.isBase64 ? Buffer.from(wrapped.data, "base64") : wrapped.data, null);
}

/** A subsection that is no kind of its own, such as an organ, keeps its title as a subheading of its parent's. */
function toBlock(narrative: string, sections: OpenSection[]): Block {
  const lines = narrative.split("\n").map((line) => line.trim());
  const text = lines.filter(Boolean).join("\n");
  const section = sections.at(-1);
  const name = section?.title.trim().replace(/:$/, "");
  const title = name ? `${name}:` : "";
  if (section?.kind) return { text, kind: section.kind, title };
  return { text: `${title}\n${text}`, kind: sections.findLast(({ kind }) => kind)?.kind ?? null };
}
