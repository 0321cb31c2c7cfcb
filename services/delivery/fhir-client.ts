import { setTimeout as sleep } from "node:timers/promises";
import { RadthreadError } from "../../src/error.ts";
import { openCredentials } from "./credentials.ts";
import type { Metrics } from "./metrics.ts";
import { type Answer, describeAnswer, request } from "./request.ts";
import type { DeliverySettings } from "./settings.ts";

const FHIR_JSON = "application/fhir+json";
/** So that one wrong Retry-After cannot stop delivery for days. */
const LONGEST_WAIT_MS = 300_000;

/** A GET of the path, or with a body a POST. Throws for an answer that can only mean an outage. */
export type Call = (path: string, options: { body?: string; signal: AbortSignal }) => Promise<Answer>;

/** Calls the server with its credentials, and no sooner than it has asked. */
export function fhirClient(baseUrl: string, settings: DeliverySettings, metrics: Metrics): Call {
  const credentials = openCredentials(settings);
  const base = baseUrl.replace(/\/$/, "");
  let notBeforeMs = 0;
  return async (path, { body, signal }) => {
    if (notBeforeMs > performance.now()) await sleep(notBeforeMs - performance.now(), undefined, { signal });
    const token = await credentials.token(signal);
    const headers = {
      accept: FHIR_JSON,
      "cache-control": "no-cache",
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { "content-type": `${FHIR_JSON}; charset=utf-8`, prefer: "return=minimal" }),
    };
    const stopTimer = metrics.requestSeconds.startTimer({ method: body ? "POST" : "GET" });
    const answer = await request(base + path, { headers, body, timeoutMs: settings.fhirTimeoutMs, signal });
    const { status } = answer;
    stopTimer({ status: status ?? "none" });
    if (status === null) return answer;
    if (status >= 400) notBeforeMs = performance.now() + retryAfterMs(answer.headers["retry-after"] ?? "");
    if (status === 401 || status === 403) credentials.forget();
    if (status === 401) throw outage("did not accept the credentials", answer);
    if (status === 429 || status === 503) throw outage("cannot take requests now", answer);
    if (status >= 300 && status < 400) throw outage("redirects, which is not followed; correct --fhir-url", answer);
    return answer;
  };
}

export function outage(fault: string, answer: Answer): RadthreadError {
  return new RadthreadError("unavailable", `the FHIR server ${fault} (${describeAnswer(answer)})`);
}

/** The header gives seconds or a date. */
function retryAfterMs(header: string): number {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Math.min(ms || 0, LONGEST_WAIT_MS);
}
