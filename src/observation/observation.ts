import type { Change, Presence } from "../coref/annotation.ts";
import type { Span } from "../report/span.ts";

export type Laterality = "left" | "right" | "bilateral";

export interface Code {
  /** A FHIR code system URI. */
  system: string;
  code: string;
  display: string;
}

/** A word that changes what the name means: *mild*, *old*, *calcified*, *BI-RADS 4*, or the *large* of *no large effusion*. */
export interface Qualifier {
  kind: "severity" | "acuity" | "composition" | "category" | "extent";
  value: string;
}

/** Values on which an entity's mentions disagree. The observation's own field is then null, or its presence uncertain. */
export interface Conflict {
  field: "laterality" | "site" | "presence";
  values: string[];
}

/** One finding or device, with what all its mentions say of it. */
export interface Observation {
  /** Stable while the report and the finding stay the same, across versions and models. */
  id: string;
  entity: number;
  kind: "finding" | "device";
  /** The preferred term where the lexicon knows the finding, else its own words. */
  name: string;
  /** The lexicon's key for the finding, or null where it is unknown. */
  concept: string | null;
  code: Code | null;
  presence: Presence;
  /** True where only some kind of the finding is absent (*no large effusion*), so that it is not ruled out. */
  qualifiedAbsence: boolean;
  qualifiers: Qualifier[];
  change: Change | null;
  site: string | null;
  siteCode: Code | null;
  laterality: Laterality | null;
  /** One lesion's axes. Empty where no size is given. */
  sizeMm: number[];
  priorSizeMm: number[];
  /** For a summary of other observations (*bilateral nodules*), their ids. A summary is not to be counted. */
  members: string[];
  conflicts: Conflict[];
  /** Its mentions, in reading order. */
  evidence: (Span & { text: string })[];
  /** The lowest agreement among its mentions and links, or null where no vote gave them. */
  agreement: number | null;
}

/** Something in a report that a reviewer should look at. */
export interface Check {
  kind: "side-differs" | "organ-differs" | "size-differs" | "presence-differs" | "not-in-impression" | "critical";
  /** The ids of the observations that it is about. */
  observations: string[];
  message: string;
}
