import { RadthreadError } from "../../src/error.ts";
import { loadLexicon } from "../../src/observation/lexicon.ts";
import type { DeliverySettings } from "./settings.ts";

/** Refuses settings that are each well formed but cannot work together. */
export function checkSettings(settings: DeliverySettings): void {
  const fault = faultInAccess(settings) ?? faultInFindings(settings);
  if (fault) throw new RadthreadError("bad-setting", fault);
}

function faultInAccess(settings: DeliverySettings): string | undefined {
  const { fhirToken, fhirTokenFile, fhirTokenUrl, fhirClientId, fhirClientSecret, fhirClientSecretFile } = settings;
  const count = (...values: (string | undefined)[]): number => values.filter(Boolean).length;
  if (settings.fhirShadow) return undefined;
  if (!settings.fhirUrl) return "delivery needs --fhir-url, or --fhir-shadow to show what it would send";
  if (!settings.fhirPatientSystem) {
    return "delivery needs --fhir-patient-system: the identifier system of patient ids on the FHIR server";
  }
  if (count(fhirToken, fhirTokenFile, fhirTokenUrl) > 1) {
    return "give only one of --fhir-token, --fhir-token-file and --fhir-token-url";
  }
  const secrets = count(fhirClientSecret, fhirClientSecretFile);
  const wantsOauth = secrets + count(fhirTokenUrl, fhirClientId, settings.fhirScope) > 0;
  if (wantsOauth && !(fhirTokenUrl && fhirClientId && secrets === 1)) {
    return "OAuth needs --fhir-token-url, --fhir-client-id, and either --fhir-client-secret or --fhir-client-secret-file";
  }
  return undefined;
}

/** A misspelt name would quietly keep its finding from the server. */
function faultInFindings({ fhirFindings = [], fhirCodes, lexicon }: DeliverySettings): string | undefined {
  const names = [...fhirFindings, ...Object.keys(fhirCodes)];
  if (names.length === 0) return undefined;
  const { concepts } = loadLexicon(lexicon);
  const unknown = names.filter((name) => !concepts.has(name)).map((name) => JSON.stringify(name));
  if (unknown.length === 0) return undefined;
  return `--fhir-findings and --fhir-codes take the lexicon's preferred names, which do not include ${unknown.join(", ")}`;
}
