import { readdirSync } from "node:fs";
import { indexTerms, type Term, type Terms } from "../coref/terms.ts";
import { packageFile } from "../package-file.ts";
import { hashId } from "../report/report.ts";
import { type LexiconFile, lexiconError, readLexiconFile } from "./lexicon-file.ts";
import type { Code } from "./observation.ts";
import { phrasesOf } from "./spelling.ts";

const RADLEX_SYSTEM = "http://radlex.org";

/** The organ under which a file lists findings that can be anywhere. */
const ANY_ORGAN = "any";

/** A finding, a device or a place, under its preferred name. */
export interface Concept {
  name: string;
  kind: Term["kind"];
  organ: string | null;
  /** For a place, the part of the body that it lies in. Null for what is everywhere, such as bone. */
  region: string | null;
  code: Code | null;
  critical: boolean;
  actionable: boolean;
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
  };
}

/** An entry's terms, each with the places that it is limited to. */
function sensesOf({ path, concept, synonyms }: Entry, anatomy: Map<string, Concept>): [Term, string[]][] {
  const { name, kind, organ } = concept;
  return [name, ...synonyms].flatMap((synonym) => {
    const [pattern = "", ...at] = synonym.split("@").map((part) => part.trim());
    const places = at.map((place) => place || (organ ?? ANY_ORGAN));
    const unknown = [...places, ...(organ ? [organ] : [])].find((place) => !anatomy.has(place.replace(/^=/, "")));
    if (unknown) throw lexiconError(path, `"${name}" names the place "${unknown}", which is not under anatomy`);
    if (!/[\p{L}\p{N}]/u.test(pattern)) throw lexiconError(path, `"${name}" has a synonym with no words`);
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
        const concept = { name, kind, organ, region, code: null, critical: false, actionable: false };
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
  for (const name of file.critical) named(name).critical = true;
  for (const name of file.actionable) named(name).actionable = true;
  for (const [name, value] of Object.entries(file.radlex)) {
    const [code = "", ...display] = value.split(" ");
    named(name).code = { system: RADLEX_SYSTEM, code, display: display.join(" ") || name };
  }
  for (const [name, code] of Object.entries(file.codes)) named(name).code = code;
}
