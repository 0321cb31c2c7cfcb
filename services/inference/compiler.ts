import { setFlagsFromString } from "node:v8";

/** V8 12, in Node 22, counts calls where it counted bytecodes. */
const LATER =
  Number.parseInt(process.versions.v8, 10) < 12
    ? "--interrupt-budget=2000000"
    : "--invocation-count-for-turbofan=60000";
const LESS = ["--max-inlined-bytecode-size=60", "--max-inlined-bytecode-size-cumulative=150"];

/**
 * Every core has a worker, so V8's optimizing compiler takes its time from them: a fifth of it over the first thousands of
 * reports. This makes it compile less and later in this process.
 */
export function spareCompiler(): void {
  for (const flag of [LATER, ...LESS]) setFlagsFromString(flag);
}
