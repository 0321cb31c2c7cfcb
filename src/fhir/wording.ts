import type { Observation } from "../observation/observation.ts";
import { VERDICTS } from "./codes.ts";

type Verdict = keyof typeof VERDICTS;

export function verdictOf({ presence, qualifiedAbsence, members }: Observation): Verdict {
  if (presence === "absent" && qualifiedAbsence) return "qualifiedAbsence";
  return presence === "present" && members.length > 0 ? "summary" : presence;
}

/** The name after its qualifiers: *old rib fracture*. */
export function qualifiedName({ name, qualifiers }: Observation): string {
  const before = qualifiers.map(({ value }) => value).filter((value) => !name.includes(value));
  return [...before, name].join(" ");
}

/** The site with its side, for readers who see nothing but `bodySite`. */
export function sidedSite({ site, laterality }: Observation): string | null {
  if (!site || !laterality) return site ?? laterality;
  return site.toLowerCase().split(/\W+/).includes(laterality) ? site : `${laterality} ${site}`;
}

/** The observation in one line. The verdict comes first, so that a line that is cut short still has it. */
export function statementOf(observation: Observation): string {
  const { sizeMm, priorSizeMm, change } = observation;
  const details = [
    qualifiedName(observation),
    sidedSite(observation),
    sizeMm.length > 0 && `${sizeMm.join(" x ")} mm`,
    priorSizeMm.length > 0 && `earlier ${priorSizeMm.join(" x ")} mm`,
    change,
  ];
  return `${VERDICTS[verdictOf(observation)].display}: ${details.filter(Boolean).join(", ")}`;
}
