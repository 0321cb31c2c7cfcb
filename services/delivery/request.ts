import { codeOf } from "../../src/store/database-error.ts";

export interface Answer {
  /** Null where no answer came; `text` then says why, in our own words. */
  status: number | null;
  headers: Headers;
  text: string;
  /** Undefined where the body is not JSON. */
  json: unknown;
}

interface Request {
  headers: Record<string, string>;
  /** With a body it is a POST. */
  body?: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** One HTTP exchange. It follows no redirect, which could carry a secret or a report elsewhere. */
export async function request(url: string, { headers, body, timeoutMs, signal }: Request): Promise<Answer> {
  signal.throwIfAborted();
  // Not AbortSignal.any: Node 20 keeps every signal that it derives from a long-lived one.
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const timer = setTimeout(end, timeoutMs);
  signal.addEventListener("abort", end);
  try {
    const method = body === undefined ? "GET" : "POST";
    const response = await fetch(url, { method, headers, body, redirect: "manual", signal: ending.signal });
    const text = await response.text();
    return { status: response.status, headers: response.headers, text, json: parseJson(text) };
  } catch (error) {
    signal.throwIfAborted();
    const code = codeOf(error instanceof Error ? error.cause : undefined) ?? "no connection";
    const text = `no answer: ${ending.signal.aborted ? `waited ${timeoutMs} ms` : code}`;
    return { status: null, headers: new Headers(), text, json: undefined };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
  }
}

/** The answer for a log. Never its body, which can hold patient data or echo a secret. */
export function describeAnswer({ status, text }: Answer): string {
  return status === null ? text : `HTTP ${status}`;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
