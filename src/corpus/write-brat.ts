import { CHANGES, chainsOf, PRESENCES } from "../coref/annotation.ts";
import { indexable, quoter, type Span } from "../report/span.ts";
import { type Extent, fragmentsOf, hasLabel, type LabelledDocument } from "./document.ts";
import { type OnLoss, onWords, reportJsonOnly } from "./loss.ts";

/** The `annotation.conf` with which brat edits what `writeBrat` writes. */
export const BRAT_CONFIGURATION = `[entities]
Finding
Device
Anatomy
Mention
Site
Size
Prior

[relations]
<MENTION>=Finding|Device|Anatomy|Mention
Coreference\tArg1:<MENTION>, Arg2:<MENTION>, <REL-TYPE>:symmetric-transitive
Describes\tArg1:Site|Size|Prior, Arg2:<MENTION>
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
Presence\tArg:<ENTITY>, Value:${PRESENCES.join("|")}
Change\tArg:<ENTITY>, Value:${CHANGES.join("|")}
`;

/** The `.ann` file of a document. Its `.txt` file is the text as it is. */
export function writeBrat(document: LabelledDocument, onLoss: OnLoss): string {
  const plain = indexable(document.text);
  const quote = quoter(document.text);
  const lines: string[] = [];
  const counts = { T: 0, A: 0, R: 0 };
  const add = (prefix: keyof typeof counts, body: string): string => {
    const id = `${prefix}${++counts[prefix]}`;
    lines.push(`${id}\t${body}\n`);
    return id;
  };
  const addSpan = (type: string, extent: Extent): string => {
    const spans = fragmentsOf(extent).flatMap((span) => splitAtLines(span, plain));
    const offsets = spans.map(({ start, end }) => `${start} ${end}`).join(";");
    return add("T", `${type.charAt(0).toUpperCase()}${type.slice(1)} ${offsets}\t${spans.map(quote).join(" ")}`);
  };

  const firstIds = new Map<number, string | undefined>();
  for (const [entity, chain] of chainsOf(onWords(document.mentions, plain, onLoss))) {
    const ids = chain.map((mention) => {
      const id = addSpan(hasLabel(document, "kind") ? mention.kind : "mention", mention);
      if (hasLabel(document, "presence")) add("A", `Presence ${id} ${mention.presence}`);
      if (mention.change) add("A", `Change ${id} ${mention.change}`);
      return id;
    });
    firstIds.set(entity, ids[0]);
    if (ids.length > 1) lines.push(`*\tCoreference ${ids.join(" ")}\n`);
  }
  for (const attribute of onWords(document.attributes, plain, onLoss)) {
    const id = addSpan(attribute.kind, attribute);
    for (const mention of attribute.entities.map((entity) => firstIds.get(entity))) {
      if (mention) add("R", `Describes Arg1:${id} Arg2:${mention}`);
      else onLoss("attributes of an entity that has no mention", 1);
    }
  }
  reportJsonOnly(document, onLoss);
  return lines.join("");
}

function splitAtLines({ start, end }: Span, plain: string): Span[] {
  return [...plain.slice(start, end).matchAll(/\S(?:[^\r\n]*\S)?/g)].map(({ 0: line, index }) => ({
    start: start + index,
    end: start + index + line.length,
  }));
}

/** A file name for any id, which stays inside its folder. */
export function bratFileName(id: string): string {
  return id.replace(/^\.|[^\w.-]/gu, (unsafe) =>
    Buffer.from(unsafe).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}
