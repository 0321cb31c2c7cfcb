import { ATTRIBUTE_KINDS, type Attribute, CHANGES, MENTION_KINDS, PRESENCES } from "../coref/annotation.ts";
import { byPosition, indexable } from "../report/span.ts";
import { extentOfEntry, matchingText, readEntries } from "./brat-entries.ts";
import { LABELS, type LabelledDocument, type LabelledMention, PLACEHOLDERS } from "./document.ts";
import { ignoreLoss, type OnLoss } from "./loss.ts";
import { faultAt } from "./source-lines.ts";

/** The names that corpora give to identity: Coreference, COREF, IDENTICAL, Anaphora, Equiv and so on. */
const IDENTITY = /^(?:coref|ident|anaph|cataph|equiv|alias)/;

/** Reads brat standoff: a text and its `.ann` file, with the types of `BRAT_CONFIGURATION` or any others. */
export function readBrat(
  files: { id: string; text: string; ann: string },
  onLoss: OnLoss = ignoreLoss,
): LabelledDocument {
  const entries = readEntries(files.ann);
  const bounds = entries.filter(({ id }) => id.startsWith("T"));
  const text = matchingText(files.text, bounds);
  const plain = indexable(text);
  const [mentions, attributes] = [new Map<string, LabelledMention>(), new Map<string, Attribute>()];
  let foreign = 0;
  for (const entry of bounds) {
    if (mentions.has(entry.id) || attributes.has(entry.id)) throw faultAt(entry.line, "this id is used twice");
    const extent = extentOfEntry(entry, plain);
    const attribute = ATTRIBUTE_KINDS.find((kind) => kind === entry.type);
    const kind = MENTION_KINDS.find((known) => known === entry.type);
    if (attribute) attributes.set(entry.id, { start: extent.start, end: extent.end, kind: attribute, entities: [] });
    else mentions.set(entry.id, { ...extent, entity: 0, ...PLACEHOLDERS, ...(kind && { kind }) });
    if (attribute && extent.fragments) onLoss("gaps in discontinuous attributes", 1);
    if (!attribute && !kind && entry.type !== "mention") onLoss("brat types that radthread does not have", 1);
    if (!attribute && !kind) foreign++;
  }

  const ids = new Set(entries.map(({ id }) => id));
  const joined: LabelledMention[][] = [];
  const described: [Attribute, LabelledMention][] = [];
  let hasPresence = false;
  for (const { line, type, values } of entries.filter(({ id }) => !id.startsWith("T"))) {
    const targets = values.map((value) => value.replace(/^.*:/, ""));
    if (targets.some((id) => /^T\d+$/.test(id) && !ids.has(id)))
      throw faultAt(line, "it refers to a span that is not in the file");
    const linked = targets.flatMap((id) => mentions.get(id) ?? []);
    const [[mention], attribute] = [linked, attributes.get(targets[0] ?? "")];
    if (mention && type === "presence") mention.presence = oneOf(PRESENCES, values[1], line);
    else if (mention && type === "change") mention.change = oneOf(CHANGES, values[1], line);
    else if (mention && attribute && type === "describes") described.push([attribute, mention]);
    else if (linked.length > 1 && IDENTITY.test(type)) joined.push(linked);
    else onLoss("brat notes, events, attributes and relations of other types", 1);
    hasPresence ||= type === "presence";
  }

  const ordered = [...mentions.values()].sort(byPosition);
  numberEntities(ordered, joined);
  for (const [{ entities }, { entity }] of described) if (!entities.includes(entity)) entities.push(entity);
  const judged = hasPresence || mentions.size === 0;
  const has = { kind: foreign === 0, presence: judged, change: judged, attributes: judged || attributes.size > 0 };
  const unlabelled = LABELS.filter((label) => !has[label]);
  const annotation = { mentions: ordered, attributes: [...attributes.values()].sort(byPosition) };
  return { id: files.id, text, ...annotation, ...(unlabelled.length > 0 && { unlabelled }) };
}

function oneOf<Value extends string>(allowed: readonly Value[], given: string | undefined, line: number): Value {
  const value = allowed.find((candidate) => candidate === given?.toLowerCase());
  if (!value) throw faultAt(line, `the value must be one of ${allowed.join(", ")}`);
  return value;
}

/** Gives mentions that are linked, directly or not, the same number. */
function numberEntities(mentions: readonly LabelledMention[], groups: readonly LabelledMention[][]): void {
  const groupsOf = new Map(mentions.map((mention): [LabelledMention, LabelledMention[][]] => [mention, []]));
  for (const group of groups) for (const mention of group) groupsOf.get(mention)?.push(group);
  let count = 0;
  for (const first of mentions) {
    if (first.entity !== 0) continue;
    count++;
    const reached = new Set([[first]]);
    for (const group of reached) {
      for (const mention of group) {
        mention.entity = count;
        for (const next of groupsOf.get(mention) ?? []) reached.add(next);
      }
    }
  }
}
