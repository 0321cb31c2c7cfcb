import type { ObservationComponent } from "fhir/r4.js";
import type { Observation } from "../observation/observation.ts";
import { COMPONENTS, SIDES, SYSTEMS, UCUM } from "./codes.ts";
import { fhirString } from "./primitives.ts";

type Kind = keyof typeof COMPONENTS;

/** Components rather than extensions, which a strict server refuses until their definitions are installed. */
export function componentsOf(observation: Observation): ObservationComponent[] {
  const { laterality, sizeMm, priorSizeMm, change, qualifiers, evidence, agreement } = observation;
  return [
    ...(laterality ? [component("laterality", { valueCodeableConcept: { coding: [SIDES[laterality]] } })] : []),
    ...sizeMm.map((value) => millimetres("size", value)),
    ...priorSizeMm.map((value) => millimetres("prior-size", value)),
    ...[change ?? []].flat().map((code) => {
      return component("change", { valueCodeableConcept: { coding: [{ system: SYSTEMS.change, code }], text: code } });
    }),
    ...qualifiers.map(({ kind, value }) => component(kind, { valueString: fhirString(value) })),
    ...evidence.flatMap(({ start, end, text }) => [
      component("evidence", { valueString: fhirString(text) }),
      component("evidence-span", { valueRange: { low: { value: start }, high: { value: end } } }),
    ]),
    ...(agreement === null ? [] : [component("agreement", { valueQuantity: quantity(agreement, "1") })]),
  ];
}

function millimetres(kind: Kind, value: number): ObservationComponent {
  return component(kind, { valueQuantity: quantity(value, "mm") });
}

function quantity(value: number, unit: string): ObservationComponent["valueQuantity"] {
  return { value, unit, system: UCUM, code: unit };
}

function component(code: Kind, value: Omit<ObservationComponent, "code">): ObservationComponent {
  return { code: { coding: [{ system: SYSTEMS.component, code, display: COMPONENTS[code] }] }, ...value };
}
