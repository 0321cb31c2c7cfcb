import { RadthreadError } from "../error.ts";

/** The lines of a file, whatever its line ends, without a byte order mark. */
export function linesOf(source: string): string[] {
  return source.replace(/^\uFEFF/, "").split(/\r\n|\n|\r/);
}

/** `line` counts from 1. Whoever read the file puts its name in front. */
export function faultAt(line: number, what: string): RadthreadError {
  return new RadthreadError("bad-input", `line ${line}: ${what}`);
}
