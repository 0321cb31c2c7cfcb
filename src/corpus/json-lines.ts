import { z } from "zod";
import { ATTRIBUTE_KINDS, CHANGES, chainsOf, MENTION_KINDS, PRESENCES } from "../coref/annotation.ts";
import { byPosition, indexable } from "../report/span.ts";
import {
  type Extent,
  extentKey,
  extentOf,
  fragmentsOf,
  hasLabel,
  LABELS,
  type Label,
  type LabelledDocument,
  type LabelledMention,
  PLACEHOLDERS,
} from "./document.ts";
import { faultAt, linesOf } from "./source-lines.ts";

const natural = z.int().nonnegative();
const span = z.object({ start: natural, end: natural });
const pair = z.tuple([natural, natural]).transform(([start, end]) => ({ start, end }));
const mark = span.extend({ agreement: z.number().optional() });

const recordSchema = z.looseObject({
  id: z.union([z.string().min(1), z.number()]).transform(String),
  text: z.string(),
  tokenised: z.boolean().optional(),
  mentions: z
    .array(
      mark.extend({
        fragments: z.array(span).min(1).optional(),
        entity: natural,
        kind: z.enum(MENTION_KINDS).optional(),
        presence: z.enum(PRESENCES).optional(),
        change: z.enum(CHANGES).nullish(),
      }),
    )
    .optional(),
  attributes: z.array(mark.extend({ kind: z.enum(ATTRIBUTE_KINDS), entities: z.array(natural) })).optional(),
  clusters: z.array(z.array(pair)).default([]),
  singletons: z.array(pair).default([]),
  discontinuous_chains: z.array(z.array(z.array(pair).min(1).transform(extentOf))).default([]),
});

/** Reads one document a line: `mentions` where it has them, else `clusters`, `singletons` and `discontinuous_chains`. */
export function readJsonLines(source: string): LabelledDocument[] {
  return linesOf(source).flatMap((line, at) => (line.trim() ? [readDocument(line, at + 1)] : []));
}

function readDocument(json: string, line: number): LabelledDocument {
  const record = parseRecord(json, line);
  const {
    id,
    text,
    tokenised,
    mentions: given,
    attributes,
    clusters,
    singletons,
    discontinuous_chains,
    ...extra
  } = record;
  const mentions =
    given?.map(({ fragments, kind, presence, change, ...mention }) => ({
      ...mention,
      ...(fragments && extentOf(fragments)),
      kind: kind ?? PLACEHOLDERS.kind,
      presence: presence ?? PLACEHOLDERS.presence,
      change: change ?? PLACEHOLDERS.change,
    })) ?? mentionsOfChains([...clusters, ...singletons.map((mention) => [mention])], discontinuous_chains);

  const { length } = indexable(text);
  const outside = [...mentions, ...(attributes ?? [])]
    .flatMap(fragmentsOf)
    .find((s) => s.start >= s.end || s.end > length);
  if (outside)
    throw faultAt(line, `the span ${extentKey(outside)} is empty or runs past the text's ${length} code points`);

  const lacks = (label: Label): boolean => {
    if (label === "attributes") return !attributes;
    const missing = given?.filter((mention) => mention[label] === undefined).length;
    if (!given || !missing) return !given || (given.length === 0 && !attributes);
    if (missing < given.length && label !== "change") throw faultAt(line, `only some mentions have "${label}"`);
    return missing === given.length;
  };
  const unlabelled = LABELS.filter(lacks);
  return {
    id,
    text,
    mentions: mentions.sort(byPosition),
    attributes: attributes?.sort(byPosition) ?? [],
    ...(unlabelled.length > 0 && { unlabelled }),
    ...(tokenised && { tokenised }),
    ...(Object.keys(extra).length > 0 && { extra }),
  };
}

function parseRecord(json: string, line: number): z.infer<typeof recordSchema> {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw faultAt(line, "not JSON: each line must hold one whole document");
  }
  const { data, error } = recordSchema.safeParse(value);
  if (data) return data;
  const [issue] = error.issues;
  throw faultAt(line, `${issue?.path.join(".") || "the document"}: ${issue?.message}`);
}

/** A chain with a discontinuous mention is given whole, and replaces the cluster of its continuous mentions. */
function mentionsOfChains(clusters: Extent[][], whole: Extent[][]): LabelledMention[] {
  const given = new Set(whole.flat().map(extentKey));
  const others = clusters.filter((cluster) => !cluster.every((mention) => given.has(extentKey(mention))));
  return [...others, ...whole].flatMap((chain, at) =>
    chain.map((extent) => ({ ...extent, entity: at + 1, ...PLACEHOLDERS })),
  );
}

/** One line, which holds all of the document. `clusters` repeats its continuous mentions for general tools. */
export function writeJsonLine(document: LabelledDocument): string {
  const { id, text, tokenised, attributes, extra } = document;
  const clusters = [...chainsOf(document.mentions.filter(({ fragments }) => !fragments)).values()]
    .filter((chain) => chain.length > 1)
    .map((chain) => chain.map(({ start, end }) => [start, end]));
  const lacking = Object.fromEntries(document.unlabelled?.map((label) => [label, undefined]) ?? []);
  const mentions = document.mentions.map((mention) => ({ ...mention, ...lacking }));
  const labelled = hasLabel(document, "attributes") && { attributes };
  return `${JSON.stringify({ id, text, tokenised, clusters, mentions, ...labelled, ...extra })}\n`;
}
