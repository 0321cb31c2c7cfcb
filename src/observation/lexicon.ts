import { readdirSync } from "node:fs";
import { indexTerms, type Term, type Terms } from "../coref/terms.ts";
import { packageFile } from "../package-file.ts";
import { hashId } from "../report/report.ts";
import { broaderThan, type Concept, namedWithin } from "./concept.ts";
import { buildFieldKinds, type FieldKinds } from "./fields/kinds.ts";
import { type LexiconFile, lexiconError, readLexiconFile, type WrittenRule } from "./lexicon-file.ts";
import type { Code } from "./observation.ts";
import { phrasesOf } from "./spelling.ts";

export type { Concept };

const RADLEX_SYSTEM = "http://radlex.org";
const RADELEMENT_SYSTEM = "https://radelement.org";

/** The organ under which a file lists findings that can be anywhere. */
const ANY_ORGAN = "any";
const HAS_WORDS = /[\p{L}\p{N}]/u;

/** When a finding is critical. Every condition given must hold, and any one item of its list meets it. */
export interface CriticalRule {
  /** What the check calls the finding, in place of its name. */
  label: string | undefined;
  /** What the rule is about: preferred names, and phrases that a mention ends in. */
  finding: string[];
  wording: Terms | undefined;
  presence: WrittenRule["presence"];
  at: string[];
  /** Phrases that must, and must not, be said of it. */
  with: Terms | undefined;
  unless: Terms | undefined;
  /** Phrases for what it must, and must not, be said of: the aneurysm of *rupture of the aneurysm*. */
  of: Terms | undefined;
  notOf: Terms | undefined;
  change: NonNullable<WrittenRule["change"]>;
  minSizeMm: number | undefined;
}

export interface Lexicon {
  /** A hash of the content. */
  version: string;
  terms: Term[];
  /** Findings and devices, by name. */
  concepts: ReadonlyMap<string, Concept>;
  /** Places, by name. */
  anatomy: ReadonlyMap<string, Concept>;
  /** For a term that has its meaning only at some places (*effusion* in the chest), those places; `=` leaves out their parts. */
  onlyAt: ReadonlyMap<Term, string[]>;
  /** The terms for findings and devices, and those for places. Apart, as one phrase can hold both. */
  findings: Terms;
  places: Terms;
  criticalRules: readonly CriticalRule[];
  /** The `wording` of all those rules. */
  criticalWordings: Terms;
  fields: FieldKinds;
}

interface Source {
  path: string;
  file: LexiconFile;
}

interface Entry {
  path: string;
  concept: Concept;
  synonyms: string[];
}

let ownSources: Source[] | undefined;
let ownLexicon: Lexicon | undefined;

function shippedSources(): Source[] {
  const folder = packageFile("src", "observation", "lexicon");
  ownSources ??= readdirSync(folder)
    .filter((name) => name.endsWith(".yaml"))
    .sort()
    .map((name) => ({ path: name, file: readLexiconFile(`${folder}/${name}`) }));
  return ownSources;
}

/** The lexicon that ships with radthread. */
export function defaultLexicon(): Lexicon {
  ownLexicon ??= buildLexicon(shippedSources());
  return ownLexicon;
}

/** The shipped lexicon, extended by a site's YAML or JSON file if one is named. */
export function loadLexicon(file?: string): Lexicon {
  if (file === undefined) return defaultLexicon();
  return buildLexicon([...shippedSources(), { path: file, file: readLexiconFile(file) }]);
}

function buildLexicon(sources: Source[]): Lexicon {
  const entries = sources.flatMap(entriesOf);
  const concepts = new Map<string, Concept>();
  const anatomy = new Map<string, Concept>();
  for (const { path, concept } of entries) {
    const byName = concept.kind === "anatomy" ? anatomy : concepts;
    const known = byName.get(concept.name) ?? concept;
    if (known.kind !== concept.kind) throw lexiconError(path, `"${known.name}" is already a ${known.kind}`);
    byName.set(concept.name, known);
  }
  for (const source of sources) markConcepts(source, [concepts, anatomy]);
  linkKinds(sources, concepts);
  const senses = entries.flatMap((entry) => sensesOf(entry, anatomy));
  const terms = senses.map(([term]) => term);
  return {
    version: hashId(sources.map(({ file }) => file)).slice(0, 12),
    terms,
    concepts,
    anatomy,
    onlyAt: new Map(senses.filter(([, places]) => places.length > 0)),
    findings: indexTerms(terms.filter((term) => term.kind !== "anatomy")),
    places: indexTerms(terms.filter((term) => term.kind === "anatomy")),
    criticalRules: sources.flatMap((source) => rulesOf(source, concepts, anatomy)),
    criticalWordings: indexPatterns(
      sources.flatMap(({ file }) =>
        file.critical.flatMap((rule) => (typeof rule === "string" ? [] : (rule.wording ?? []))),
      ),
    ),
    fields: buildFieldKinds(sources, anatomy),
  };
}

function linkKinds(sources: Source[], concepts: Map<string, Concept>): void {
  function named(name: string, path: string): Concept {
    const concept = concepts.get(name);
    if (!concept) throw lexiconError(path, `"${name}" is not the preferred name of a finding or device`);
    return concept;
  }
  function link(kind: Concept, parent: Concept): void {
    kind.parents.push(parent);
    parent.children.push(kind);
  }
  const unlinked = new Set(sources.flatMap(({ path, file }) => file.notKinds.map((name) => named(name, path))));
  for (const concept of concepts.values()) {
    if (!unlinked.has(concept)) for (const parent of namedWithin(concept, concepts)) link(concept, parent);
  }
  for (const { path, file } of sources) {
    for (const [name, kinds] of Object.entries(file.kinds)) {
      const parent = named(name, path);
      const above = new Set([parent, ...broaderThan(parent)]);
      for (const kind of kinds.map((one) => named(one, path))) {
        if (kind.kind !== parent.kind)
          throw lexiconError(path, `"${kind.name}" is a ${kind.kind}, and "${name}" is not`);
        if (above.has(kind)) throw lexiconError(path, `"${kind.name}" would be a kind of itself, through "${name}"`);
        link(kind, parent);
      }
    }
  }
}

function indexPatterns(patterns: string[]): Terms {
  return indexTerms(
    patterns.flatMap(phrasesOf).map((phrase) => ({ phrase, kind: "finding", concept: phrase, organ: null })),
  );
}

function rulesOf(
  { path, file }: Source,
  concepts: Map<string, Concept>,
  anatomy: Map<string, Concept>,
): CriticalRule[] {
  const fault = (text: string) => lexiconError(path, `a rule under critical ${text}`);
  function indexed(patterns: string[] | undefined): Terms | undefined {
    const odd = patterns?.find((pattern) => pattern.includes("@") || !HAS_WORDS.test(pattern));
    if (odd) throw fault(`has the phrase "${odd}", which needs words and no @`);
    return patterns && indexPatterns(patterns);
  }
  return file.critical.flatMap((rule) => {
    if (typeof rule === "string") return [];
    const { label, finding = [], presence, at = [], change = [], minSizeMm } = rule;
    const name = finding.find((one) => !concepts.has(one));
    if (name) throw fault(`names "${name}", which is not the preferred name of a finding or device`);
    const place = at.find((one) => !anatomy.has(one.replace(/^=/, "")));
    if (place) throw fault(`names the place "${place}", which is not under anatomy`);
    const [wording, said, unless, of, notOf] = [rule.wording, rule.with, rule.unless, rule.of, rule.notOf].map(indexed);
    return { label, finding, wording, presence, at, with: said, unless, of, notOf, change, minSizeMm };
  });
}

/** An entry's terms, each with the places that it is limited to. */
function sensesOf({ path, concept, synonyms }: Entry, anatomy: Map<string, Concept>): [Term, string[]][] {
  const { name, kind, organ } = concept;
  return [name, ...synonyms].flatMap((synonym) => {
    const [pattern = "", ...at] = synonym.split("@").map((part) => part.trim());
    const places = at.map((place) => place || (organ ?? ANY_ORGAN));
    const unknown = [...places, ...(organ ? [organ] : [])].find((place) => !anatomy.has(place.replace(/^=/, "")));
    if (unknown) throw lexiconError(path, `"${name}" names the place "${unknown}", which is not under anatomy`);
    if (!HAS_WORDS.test(pattern)) throw lexiconError(path, `"${name}" has a synonym with no words`);
    const implied = places.length > 0 && kind !== "anatomy" ? null : organ;
    return phrasesOf(pattern).map((phrase): [Term, string[]] => [
      { phrase, kind, concept: name, organ: implied },
      places,
    ]);
  });
}

function entriesOf({ path, file }: Source): Entry[] {
  const groups = [
    ["anatomy", file.anatomy],
    ["finding", file.findings],
    ["device", { [ANY_ORGAN]: file.devices }],
  ] as const;
  return groups.flatMap(([kind, byOrgan]) =>
    Object.entries(byOrgan).flatMap(([heading, names]) =>
      Object.entries(names).map(([name, synonyms]) => {
        const organ = heading === ANY_ORGAN ? null : heading;
        const region = kind === "anatomy" ? (file.region ?? null) : null;
        const unmarked = { code: null, elementSet: null, critical: false, actionable: false };
        const concept = { name, kind, organ, region, ...unmarked, parents: [], children: [] };
        return { path, concept, synonyms };
      }),
    ),
  );
}

function markConcepts({ path, file }: Source, maps: Map<string, Concept>[]): void {
  function named(name: string): Concept {
    const concept = maps.find((byName) => byName.has(name))?.get(name);
    if (!concept) throw lexiconError(path, `"${name}" is not the preferred name of a finding, device or place`);
    return concept;
  }
  for (const name of file.critical) if (typeof name === "string") named(name).critical = true;
  for (const name of file.actionable) named(name).actionable = true;
  for (const [name, id] of Object.entries(file.radlex)) named(name).code = toCode(RADLEX_SYSTEM, id, name);
  for (const [name, id] of Object.entries(file.radelement))
    named(name).elementSet = toCode(RADELEMENT_SYSTEM, id, name);
  for (const [name, code] of Object.entries(file.codes)) named(name).code = code;
}

/** `written` is an id, followed by the system's own name for it where that is not ours. */
function toCode(system: string, written: string, name: string): Code {
  const [code = "", ...display] = written.split(" ");
  return { system, code, display: display.join(" ") || name };
}
