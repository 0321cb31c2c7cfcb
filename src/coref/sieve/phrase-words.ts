function setOf(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** They open a noun phrase, and are part of it. */
export const DETERMINERS = setOf("a an the this these those another some its their both either each");

export const PERSONAL_PRONOUNS = setOf("it its they them their");
export const PRONOUNS: ReadonlySet<string> = new Set([...PERSONAL_PRONOUNS, "this", "these"]);

/** A phrase that opens with one of these names something known. */
export const DEFINITE: ReadonlySet<string> = new Set([...PRONOUNS, "the"]);

/** After *it is*, they show that *it* stands for nothing. */
export const AFTER_EMPTY_IT = setOf(`
  unclear uncertain possible difficult impossible hard reasonable recommended suggested advised noted worth important`);

export const COPULAS = setOf("is are was were be been appears appear remains remain become becomes looks seems");

/** A place that follows one of these is the site of what came before. */
export const PLACE_LEADS = setOf(`
  in of at on from over along into through throughout within involves involve involving fills filling behind crosses
  around beneath overlies overlie overlying occupies surrounds about across , :`);

/** No noun phrase runs over them. */
export const BREAKS: ReadonlySet<string> = new Set([
  ...COPULAS,
  ...[...PLACE_LEADS].filter((word) => word !== "filling" && word !== "overlying"),
  ...setOf(`
    no not nor neither none without any with and or but versus vs for to by as than that which whose where when while
    whereas whether if because since although though however so there here i we has have had having do does did being may
    might can cannot could should would will must also again now still only just then today yesterday otherwise overall
    above below between under near against beyond beside alongside inside outside after before following despite given
    including via per off out up down toward towards onto until due elsewhere consistent compatible suggestive suspicious
    concerning worrisome negative positive status post seen noted identified present demonstrated visualized visible
    evident appreciated detected described shown show shows showing demonstrate demonstrates reveals contain contains
    containing measure measures measured measuring represent represents representing reflect reflects reflecting suggest
    suggests suggesting indicate indicates indicating cause causes causing produce produces producing results resulting
    exclude excluded favor favors favored favoring favour favoured lies lie sits ends terminates terminating projects
    projecting extends extend extending arises arising abuts abutting displaces compresses indents contacts reaches enters
    runs passes tracks persists persist see confirm confirms evaluate consider undergone developed`),
]);

/** Nouns whose phrase runs on through *of*. */
export const CONTAINERS = setOf(`
  amount amounts volume focus foci area areas region loss band bands rim segment sliver crescent trace locule locules
  bubble bubbles pocket wedge cluster patch halo piece flecks streaks degree degrees layer mm cm`);

/** Head nouns that could name any finding, so that *the lesion* can stand for a cyst. */
export const GENERAL_HEADS = setOf(`
  lesion lesions abnormality abnormalities finding focus foci area structure process disease component one largest latter
  former mass collection opacity density injury defect`);

/** Head nouns that are findings only with what comes before them, and so are in no lexicon alone. */
export const WEAK_HEADS = setOf(`
  change changes signal uptake activity enhancement loss node nodes fragment fragments tissue sign extension involvement
  material cavity gap tract lucency lucencies shift effect reaction syndrome attenuation deposit deposits displacement
  repair replacement malformation invasion device outpouching cleft irregularity retraction migration regurgitation`);

/** Endings of the names of diseases and operations. */
export const DISEASE_ENDING =
  /[a-z]{3}(?:itis|[^n]osis|iasis|omas?|pathy|megaly|ectomy|otomy|ostomy|plasty|plasia|cele|trophy)$/;

/** A finding with such an ending describes the noun after it, if there is one. */
export const ADJECTIVE_ENDING = /(?:[^e]ed|ic|ous|ent|al|ive|ar|torn|swollen)$/;

/** A phrase with one of these states what is normal. */
export const NORMAL_WORDS = setOf("normal normally unremarkable intact patent clear preserved maintained");

/** What follows one of these is a finding, whatever its name. */
export const INTRODUCERS: ReadonlySet<string> = new Set(["no", "without", "there is", "there are"]);

/** Heads of phrases that are never findings, even after *no* or *there is*. */
export const NOT_FINDINGS = setOf(`
  evidence signs findings history presence development increase decrease comparison study studies exam examination prior
  priors longer more larger greater further other significant definite appreciable interval suggestion images imaging
  up need concern change improvement progression resolution appearance contrast symptoms pain artifact artefact`);

/** They present a thing as not the one that was named before. */
export const CONTRASTING = setOf("another other additional second third separate further remaining");

/** They add nothing to what a phrase names. */
export const FILLERS: ReadonlySet<string> = new Set([...DETERMINERS, "of", "and", "or", "-", ","]);

/** Units of length, with their millimetres. */
export const UNITS: ReadonlyMap<string, number> = new Map([
  ...[...setOf("mm millimeter millimeters millimetre millimetres")].map((unit) => [unit, 1] as const),
  ...[...setOf("cm centimeter centimeters centimetre centimetres")].map((unit) => [unit, 10] as const),
]);

/** Just before a size, they make it that of an earlier study. */
export const EARLIER_WORDS = setOf("previously from was prior compared versus vs against formerly previous measured");

/** Just after a length, they make it a distance. */
export const DISTANCE_WORDS = setOf("above below from proximal distal beyond");

/** A place runs on over them. */
export const PLACE_JOINS = setOf("of and or");
